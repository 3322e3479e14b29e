// What stands between <<< and >>> waits on a stack of the calling thread until the kernel's stub
// takes it. It is a stack because an argument may launch a kernel too.
#pragma once

#include <driver_types.h>

namespace cuport::api {

struct CallConfiguration {
  dim3 grid, block;
  size_t shared_bytes = 0;
  cudaStream_t stream = nullptr;
};

// Zero for success.
unsigned push_configuration(const CallConfiguration& configuration) noexcept;

} // namespace cuport::api
