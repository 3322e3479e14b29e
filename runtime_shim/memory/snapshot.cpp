#include "runtime_shim/memory/snapshot.h"

#include <algorithm>
#include <cstring>

namespace cuport::runtime {

Snapshot::Snapshot(std::span<std::byte> host)
    : host_(host), original_(std::make_shared_for_overwrite<std::byte[]>(host.size())) {}

void Snapshot::take() {
  const std::lock_guard lock(mutex_);
  std::memcpy(original_.get(), host_.data(), size());
  is_taken_ = true;
}

bool Snapshot::host_has_written() const {
  const std::lock_guard lock(mutex_);
  return is_taken_ && std::memcmp(bytes(), host_.data(), size()) != 0;
}

bool Snapshot::merge(std::shared_ptr<std::byte[]> results) {
  const std::lock_guard lock(mutex_);
  const std::byte *const devices = results.get(), *const original = bytes();
  constexpr std::size_t kStride = 256;
  // Volatile, or the compiler might store a byte's old value back over another thread's write.
  volatile std::byte* const host = host_.data();
  for (std::size_t start = 0; start < size(); start += kStride) {
    const std::size_t end = std::min(start + kStride, size());
    if (std::memcmp(devices + start, bytes() + start, end - start) == 0) continue;
    for (std::size_t at = start; at < end; ++at) {
      if (devices[at] == original[at]) continue;
      if (host[at] != original[at]) return false;
      host[at] = devices[at];
    }
  }
  original_ = std::move(results);
  return true;
}

} // namespace cuport::runtime
