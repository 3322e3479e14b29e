// Handles, their settings, and the names of statuses.
#include "libraries/blas/api/foresight.h"
#include "support/never_destroyed.h"

#include <map>

namespace cuport::blas {
namespace {

auto& contexts() {
  return support::never_destroyed<std::map<cublasHandle_t, std::unique_ptr<cublasContext>>>();
}

struct StatusText {
  cublasStatus_t status;
  const char *name, *meaning;
};

#define STATUS(name, meaning) {CUBLAS_STATUS_##name, "CUBLAS_STATUS_" #name, meaning}
constexpr StatusText kStatuses[] = {
    STATUS(SUCCESS, "success"),
    STATUS(NOT_INITIALIZED, "there is no such handle, or no device"),
    STATUS(ALLOC_FAILED, "there is not enough memory"),
    STATUS(INVALID_VALUE, "an argument is invalid"),
    STATUS(ARCH_MISMATCH, "the device lacks a feature that the call needs"),
    STATUS(MAPPING_ERROR, "a copy to or from the device failed"),
    STATUS(EXECUTION_FAILED, "the work could not run on the device"),
    STATUS(INTERNAL_ERROR, "something failed inside the library"),
    STATUS(NOT_SUPPORTED, "the request is not supported"),
    STATUS(LICENSE_ERROR, "a licence is missing")};
#undef STATUS

StatusText text_of(cublasStatus_t status) {
  for (const StatusText& text : kStatuses)
    if (text.status == status) return text;
  return {status, "unknown status", "unknown status"};
}

template <class T> void answer(T* place, T value) {
  expect(place != nullptr, "the pointer to the answer is null");
  *place = value;
}

template <class T>
cublasStatus_t get(const char* routine, cublasHandle_t handle, T cublasContext::* setting,
                   T* value) {
  return guarded(routine, [&] { answer(value, context_of(handle).*setting); });
}

template <class T>
cublasStatus_t set(const char* routine, cublasHandle_t handle, T cublasContext::* setting, T value,
                   bool is_known) {
  return guarded(routine, [&] {
    cublasContext& context = context_of(handle);
    expect(is_known, "the mode is unknown");
    context.*setting = value;
  });
}

} // namespace

cublasContext& context_of(cublasHandle_t handle) {
  runtime::require(contexts().contains(handle), cudaErrorInitializationError);
  return *handle;
}

} // namespace cuport::blas

using namespace cuport::blas;

cublasStatus_t cublasCreate_v2(cublasHandle_t* handle) {
  return guarded(__func__, [&] {
    expect(handle != nullptr, "the pointer to the handle is null");
    auto context = std::make_unique<cublasContext>();
    Call call(*context);
    call.queue(); // Starts the device.
    if (cuport::interop::builds_ahead()) build_foreseen_kernels(call);
    *handle = context.get();
    contexts()[*handle] = std::move(context);
  });
}

cublasStatus_t cublasDestroy_v2(cublasHandle_t handle) {
  const cublasStatus_t status = guarded(__func__, [&] { contexts().erase(&context_of(handle)); });
  // cuBLAS documents this wait, and programs stop their clocks after it.
  if (status == CUBLAS_STATUS_SUCCESS) cudaDeviceSynchronize();
  return status;
}

cublasStatus_t cublasGetVersion_v2(cublasHandle_t /*handle*/, int* version) {
  return guarded(__func__, [&] { answer(version, CUBLAS_VERSION); });
}

cublasStatus_t cublasGetProperty(libraryPropertyType property, int* value) {
  return guarded(__func__, [&] {
    constexpr int kParts[] = {CUBLAS_VER_MAJOR, CUBLAS_VER_MINOR, CUBLAS_VER_PATCH};
    expect(static_cast<unsigned>(property) < std::size(kParts), "the property is unknown");
    answer(value, kParts[property]);
  });
}

size_t cublasGetCudartVersion() { return CUDART_VERSION; }
const char* cublasGetStatusName(cublasStatus_t status) { return text_of(status).name; }
const char* cublasGetStatusString(cublasStatus_t status) { return text_of(status).meaning; }

cublasStatus_t cublasSetStream_v2(cublasHandle_t handle, cudaStream_t stream) {
  return set(__func__, handle, &cublasContext::stream, stream, true);
}

cublasStatus_t cublasGetStream_v2(cublasHandle_t handle, cudaStream_t* stream) {
  return get(__func__, handle, &cublasContext::stream, stream);
}

cublasStatus_t cublasSetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t mode) {
  return set(__func__, handle, &cublasContext::pointer_mode, mode,
             static_cast<unsigned>(mode) <= 1);
}

cublasStatus_t cublasGetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t* mode) {
  return get(__func__, handle, &cublasContext::pointer_mode, mode);
}

cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) {
  const unsigned kind = mode & ~CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION;
  return set(__func__, handle, &cublasContext::math_mode, mode, kind <= CUBLAS_TF32_TENSOR_OP_MATH);
}

cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t* mode) {
  return get(__func__, handle, &cublasContext::math_mode, mode);
}

cublasStatus_t cublasSetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t mode) {
  return set(__func__, handle, &cublasContext::atomics_mode, mode,
             static_cast<unsigned>(mode) <= 1);
}

cublasStatus_t cublasGetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t* mode) {
  return get(__func__, handle, &cublasContext::atomics_mode, mode);
}

// A hint, which changes nothing here.
cublasStatus_t cublasSetSmCountTarget(cublasHandle_t handle, int count) {
  return guarded(__func__, [&] {
    cublasContext& context = context_of(handle);
    expect_sizes(count);
    context.processors = count;
  });
}

cublasStatus_t cublasGetSmCountTarget(cublasHandle_t handle, int* count) {
  return get(__func__, handle, &cublasContext::processors, count);
}

// An offer of memory, which no routine here needs to take.
cublasStatus_t cublasSetWorkspace_v2(cublasHandle_t handle, void* workspace, size_t /*bytes*/) {
  return guarded(__func__, [&] {
    context_of(handle);
    expect(reinterpret_cast<std::uintptr_t>(workspace) % 256 == 0,
           "the workspace is not aligned to 256 bytes");
  });
}
