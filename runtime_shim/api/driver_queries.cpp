// The queries of CUDA's driver API, as calls of the runtime's. Their codes have the same values.
#include "runtime_shim/api/entry.h"

#include <cuda.h>

#include <algorithm>
#include <cstdio>

using namespace cuport::api;

namespace {

struct ResultName {
  int result;
  const char* name;
};

#define ROW(result) {result, #result}
constexpr ResultName kResults[] = {
    ROW(CUDA_SUCCESS),
    ROW(CUDA_ERROR_INVALID_VALUE),
    ROW(CUDA_ERROR_OUT_OF_MEMORY),
    ROW(CUDA_ERROR_NOT_INITIALIZED),
    ROW(CUDA_ERROR_NO_DEVICE),
    ROW(CUDA_ERROR_INVALID_DEVICE),
    ROW(CUDA_ERROR_ILLEGAL_ADDRESS),
    ROW(CUDA_ERROR_ASSERT),
    ROW(CUDA_ERROR_LAUNCH_FAILED),
    ROW(CUDA_ERROR_NOT_SUPPORTED),
    ROW(CUDA_ERROR_UNKNOWN),
};
#undef ROW

const char* name_of(int result) {
  const ResultName* found = std::ranges::find(kResults, result, &ResultName::result);
  return found != std::end(kResults) ? found->name : nullptr;
}

// The driver API leaves the runtime's last error alone.
template <class Call> CUresult through_runtime(const Call& call) {
  const cudaError_t before = last_error();
  const cudaError_t error = call();
  last_error() = before;
  return name_of(error) ? static_cast<CUresult>(error) : CUDA_ERROR_UNKNOWN;
}

template <class Use> CUresult with_properties(CUdevice device, const void* result, const Use& use) {
  if (!result) return CUDA_ERROR_INVALID_VALUE;
  return through_runtime([&] {
    cudaDeviceProp properties;
    const cudaError_t error = cudaGetDeviceProperties(&properties, device);
    if (error == cudaSuccess) use(properties);
    return error;
  });
}

} // namespace

CUresult cuInit(unsigned flags) {
  int count = 0;
  return flags == 0 ? cuDeviceGetCount(&count) : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuDriverGetVersion(int* version) {
  return through_runtime([&] { return cudaDriverGetVersion(version); });
}

CUresult cuGetErrorName(CUresult error, const char** name) {
  return name && (*name = name_of(error)) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGetErrorString(CUresult error, const char** text) {
  const CUresult result = cuGetErrorName(error, text);
  if (result == CUDA_SUCCESS) *text = cudaGetErrorString(static_cast<cudaError_t>(error));
  return result;
}

CUresult cuDeviceGet(CUdevice* device, int ordinal) {
  return with_properties(ordinal, device, [&](const cudaDeviceProp&) { *device = ordinal; });
}

CUresult cuDeviceGetCount(int* count) {
  return through_runtime([&] { return cudaGetDeviceCount(count); });
}

CUresult cuDeviceGetName(char* name, int length, CUdevice device) {
  if (length <= 0) return CUDA_ERROR_INVALID_VALUE;
  return with_properties(device, name, [&](const cudaDeviceProp& properties) {
    std::snprintf(name, length, "%s", properties.name);
  });
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device) {
  return through_runtime([&] {
    return cudaDeviceGetAttribute(value, static_cast<cudaDeviceAttr>(attribute), device);
  });
}

CUresult cuDeviceComputeCapability(int* major, int* minor, CUdevice device) {
  if (!minor) return CUDA_ERROR_INVALID_VALUE;
  return with_properties(device, major, [&](const cudaDeviceProp& properties) {
    *major = properties.major;
    *minor = properties.minor;
  });
}

CUresult cuDeviceTotalMem(size_t* bytes, CUdevice device) {
  return with_properties(
      device, bytes, [&](const cudaDeviceProp& properties) { *bytes = properties.totalGlobalMem; });
}

CUresult cuMemGetInfo(size_t* free_bytes, size_t* total_bytes) {
  return through_runtime([&] { return cudaMemGetInfo(free_bytes, total_bytes); });
}

CUresult cuCtxSynchronize() { return through_runtime(cudaDeviceSynchronize); }
