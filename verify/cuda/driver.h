// Calls that the recorder makes to NVIDIA's driver.
//
// They are made from CUPTI's callbacks at the entry and exit of the driver's API, where the driver
// holds no lock, and never from callbacks about resources, where it does.
#pragma once

#include "verify/capture/device.h"
#include "verify/cuda/libraries.h"

#include <cuda.h>

namespace cuport::cuda {

inline std::string name_of(CUresult result) {
  const char* name = nullptr;
  CUPORT_DRIVER(cuGetErrorName)(result, &name);
  return name ? name : "CUDA error " + std::to_string(result);
}

inline void require(CUresult result, const char* what) {
  if (result != CUDA_SUCCESS)
    throw capture::Unrecordable(std::string("the recorder cannot ") + what + ": " +
                                name_of(result));
}

// While one lives, this thread's CUDA calls are not the program's own launches.
class Unwatched {
public:
  Unwatched() { ++depth_; }
  ~Unwatched() { --depth_; }
  Unwatched(const Unwatched&) = delete;
  Unwatched& operator=(const Unwatched&) = delete;

  static bool now() { return depth_ > 0; }

private:
  static inline thread_local int depth_ = 0;
};

} // namespace cuport::cuda
