#include "runtime_shim/api/driver/result.h"

#include <algorithm>

namespace {

struct ResultName {
  int result;
  const char* name;
};

constexpr ResultName kResults[] = {
#define CUPORT_RESULT(name, value) {name, #name},
#include <cuport/driver/results.inc>
#undef CUPORT_RESULT
};

const char* name_of(int result) {
  const ResultName* found = std::ranges::find(kResults, result, &ResultName::result);
  return found != std::end(kResults) ? found->name : nullptr;
}

} // namespace

CUresult cuport::api::result_of(cudaError_t error) {
  if (name_of(error)) return static_cast<CUresult>(error);
  if (error == cudaErrorInvalidDeviceFunction) return CUDA_ERROR_INVALID_HANDLE;
  // The runtime has many names below this one for an argument that is wrong.
  return error < cudaErrorNoDevice ? CUDA_ERROR_INVALID_VALUE : CUDA_ERROR_UNKNOWN;
}

CUresult cuGetErrorName(CUresult error, const char** name) {
  if (!name) return CUDA_ERROR_INVALID_VALUE;
  *name = name_of(error);
  return *name ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGetErrorString(CUresult error, const char** text) {
  const CUresult result = cuGetErrorName(error, text);
  if (result == CUDA_SUCCESS) *text = cudaGetErrorString(static_cast<cudaError_t>(error));
  return result;
}
