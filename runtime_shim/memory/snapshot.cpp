#include "runtime_shim/memory/snapshot.h"

#include <algorithm>
#include <cstring>

namespace cuport::runtime {

std::vector<ByteRange> ranges_of(const Parts& parts, std::size_t size) {
  // A command of its own would take longer than moving so few bytes.
  constexpr std::size_t kLargestBridged = 2 * kPartBytes;
  std::vector<ByteRange> ranges;
  for (std::size_t part = 0, end = 0; part < parts.size(); ++part) {
    if (!parts[part]) continue;
    const std::size_t start = part * kPartBytes;
    if (ranges.empty() || start - end > kLargestBridged) ranges.push_back({start, 0});
    end = std::min(start + kPartBytes, size);
    ranges.back().bytes = end - ranges.back().offset;
  }
  return ranges;
}

Snapshot::Snapshot(std::span<std::byte> host)
    : host_(host), original_(std::make_unique_for_overwrite<std::byte[]>(host.size())) {}

void Snapshot::take() {
  const std::lock_guard lock(mutex_);
  std::memcpy(original_.get(), host_.data(), size());
  is_taken_ = true;
}

Parts Snapshot::take_changes() {
  const std::lock_guard lock(mutex_);
  Parts changed;
  for (std::size_t start = 0; start < size(); start += kPartBytes) {
    const std::size_t length = std::min(kPartBytes, size() - start);
    changed.push_back(std::memcmp(bytes() + start, &host_[start], length) != 0);
    if (changed.back()) std::memcpy(&original_[start], &host_[start], length);
  }
  return changed;
}

bool Snapshot::host_has_written() const {
  const std::lock_guard lock(mutex_);
  return is_taken_ && std::memcmp(bytes(), host_.data(), size()) != 0;
}

bool Snapshot::merge(const std::byte* devices, ByteRange range) {
  const std::lock_guard lock(mutex_);
  std::byte* const original = &original_[range.offset];
  constexpr std::size_t kStride = 256;
  // Volatile, or the compiler might store a byte's old value back over another thread's write.
  volatile std::byte* const host = &host_[range.offset];
  for (std::size_t start = 0; start < range.bytes; start += kStride) {
    const std::size_t end = std::min(start + kStride, range.bytes);
    if (std::memcmp(devices + start, original + start, end - start) == 0) continue;
    for (std::size_t at = start; at < end; ++at) {
      if (devices[at] == original[at]) continue;
      if (host[at] != original[at]) return false;
      host[at] = original[at] = devices[at];
    }
  }
  return true;
}

} // namespace cuport::runtime
