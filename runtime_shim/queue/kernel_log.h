// The buffer that printf and assert write to (cuport/log_format.h). Each stream has its own, so it
// can be emptied while kernels run in other streams.
#pragma once

#include "runtime_shim/device/device.h"

namespace cuport::runtime {

class KernelLog {
public:
  cl_mem buffer(Device& device);
  void written_by(ClEvent launch);

  bool is_pending() const { return static_cast<bool>(last_launch_); }
  // Orders the logs of several streams by their first unread launch.
  std::uint64_t age() const { return age_; }

  // Prints what kernels wrote, unless one may still be writing. Returns the failure they recorded.
  cudaError_t drain(const Device& device);

private:
  void clear(const Device& device);

  ClMemory buffer_;
  unsigned capacity_ = 0;
  ClEvent last_launch_;
  std::uint64_t age_ = 0;
};

} // namespace cuport::runtime
