// What every entry point of the driver API does with the runtime's errors.
#pragma once

#include "runtime_shim/api/entry.h"

#include <cuda.h>

namespace cuport::api {

CUresult result_of(cudaError_t error);

// Runs a call of the runtime API, and leaves the runtime's last error alone.
template <class Call> CUresult through_runtime(const Call& call) {
  const cudaError_t before = last_error();
  const cudaError_t error = call();
  last_error() = before;
  return result_of(error);
}

template <class Body> CUresult driver_call(const Body& body) {
  return through_runtime([&] { return guarded(body); });
}

// Inside a driver_call, for a call of the runtime API.
inline void succeed(cudaError_t error) { runtime::require(error == cudaSuccess, error); }

inline void* pointer_of(CUdeviceptr address) { return reinterpret_cast<void*>(address); }
inline cudaArray_t array_of(CUarray array) { return reinterpret_cast<cudaArray_t>(array); }

} // namespace cuport::api

// An entry point that is one call of the runtime API.
#define CUPORT_FORWARD(name, parameters, call)                                                     \
  CUresult name parameters {                                                                       \
    return cuport::api::through_runtime([&] { return call; });                                     \
  }
