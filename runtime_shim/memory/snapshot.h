// A copy of host memory as it was when the device got it. It tells the host's writes from the
// device's, so that bringing results back undoes none. Any thread may use it, without the lock.
#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <span>

namespace cuport::runtime {

class Snapshot {
public:
  explicit Snapshot(std::span<std::byte> host);

  void take();
  const std::byte* bytes() const { return original_.get(); }
  std::size_t size() const { return host_.size(); }

  // False until it has been taken.
  bool host_has_written() const;
  // Stores the bytes in which `devices` differs from the copy, and no others. It is then the copy.
  // False if the host has changed one of them too, so that a write is lost.
  bool merge(std::shared_ptr<std::byte[]> devices);

private:
  std::span<std::byte> host_;
  std::shared_ptr<std::byte[]> original_;
  mutable std::mutex mutex_;
  bool is_taken_ = false;
};

} // namespace cuport::runtime
