// A copy of host memory as it was when the device got it. It tells the host's writes from the
// device's, so that bringing results back undoes none. Any thread may use it, without the lock.
#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

namespace cuport::runtime {

// An allocation moves in parts of this size.
constexpr std::size_t kPartBytes = 64 << 10;

using Parts = std::vector<bool>; // Says for each part whether it is one of them.

struct ByteRange {
  std::size_t offset, bytes;
};

// Those that cover the parts, in an allocation of `size` bytes.
std::vector<ByteRange> ranges_of(const Parts& parts, std::size_t size);

class Snapshot {
public:
  explicit Snapshot(std::span<std::byte> host);

  void take();
  Parts take_changes(); // After take().
  const std::byte* bytes() const { return original_.get(); }
  std::size_t size() const { return host_.size(); }

  // False until it has been taken.
  bool host_has_written() const;
  // Stores the bytes in which `devices` differs from the copy, and no others. The copy takes them
  // too. False if the host has changed one of them as well, so that a write is lost.
  bool merge(const std::byte* devices, ByteRange range);

private:
  std::span<std::byte> host_;
  std::unique_ptr<std::byte[]> original_;
  mutable std::mutex mutex_;
  bool is_taken_ = false;
};

} // namespace cuport::runtime
