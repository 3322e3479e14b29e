// The state behind cublas.h.
#include "libraries/blas/api/call.h"

#include <cublas.h>

#include <cctype>

namespace {

cublasHandle_t shared_handle = nullptr; // Under the runtime's lock.
thread_local cublasStatus last_status = CUBLAS_STATUS_SUCCESS;

} // namespace

cublasHandle_t __cuport_blas_handle() {
  const cuport::runtime::Lock lock;
  if (!shared_handle) cublasCreate_v2(&shared_handle);
  return shared_handle;
}

void __cuport_blas_record(cublasStatus status) {
  if (status != CUBLAS_STATUS_SUCCESS) last_status = status;
}

int __cuport_blas_option(char letter, const char* letters) {
  const auto capital = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  return static_cast<int>(std::min<std::size_t>(std::string_view(letters).find(capital), 3));
}

cublasStatus cublasInit() {
  return __cuport_blas_handle() ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_INITIALIZED;
}

cublasStatus cublasShutdown() {
  const cuport::runtime::Lock lock;
  return cublasDestroy_v2(std::exchange(shared_handle, nullptr));
}

cublasStatus cublasGetError() { return std::exchange(last_status, CUBLAS_STATUS_SUCCESS); }

cublasStatus cublasGetVersion(int* version) { return cublasGetVersion_v2(nullptr, version); }

cublasStatus cublasAlloc(int n, int size, void** pointer) {
  if (n <= 0 || size <= 0 || !pointer) return CUBLAS_STATUS_INVALID_VALUE;
  const bool allocated = cudaMalloc(pointer, static_cast<std::size_t>(n) * size) == cudaSuccess;
  return allocated ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_ALLOC_FAILED;
}

cublasStatus cublasFree(void* pointer) {
  return cudaFree(pointer) == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_INTERNAL_ERROR;
}

cublasStatus cublasSetKernelStream(cudaStream_t stream) {
  return cublasSetStream_v2(__cuport_blas_handle(), stream);
}
