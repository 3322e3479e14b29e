// cuBLASXt: the operands are copied whole to the first selected device, and multiplied there.
#include "libraries/blas/api/call.h"

#include <cublasXt.h>

struct cublasXtContext {
  int device = -1, block_side = 1024;
};

namespace cuport::blas {
namespace {

cublasXtContext& xt_context(cublasXtHandle_t handle) {
  runtime::require(handle != nullptr, cudaErrorInitializationError);
  return *handle;
}

void require_success(cudaError_t error) { runtime::require(error == cudaSuccess, error); }

class OnDevice {
public:
  explicit OnDevice(int device) {
    require_success(cudaGetDevice(&before_));
    require_success(cudaSetDevice(device));
  }
  OnDevice(const OnDevice&) = delete;
  OnDevice& operator=(const OnDevice&) = delete;
  ~OnDevice() { cudaSetDevice(before_); }

private:
  int before_ = 0;
};

// Room on the current device for a matrix of the program's, without its gaps.
template <class T> class Mirrored {
public:
  Mirrored(const T* given, const View& layout)
      : given_(const_cast<T*>(given)), stored_(layout.transposed(layout.is_transposed)) {
    void* memory = nullptr;
    expect(given || stored_.is_empty(), "an array is null");
    require_success(cudaMalloc(&memory, ld() * std::max<Index>(stored_.columns, 1) * sizeof(T)));
    memory_.reset(memory);
  }

  T* get() const { return static_cast<T*>(memory_.get()); }
  Index ld() const { return std::max<Index>(stored_.rows, 1); }
  void upload() const { copy(get(), ld(), given_, stored_.column_step); }
  void download() const { copy(given_, stored_.column_step, get(), ld()); }

private:
  void copy(T* to, Index to_ld, const T* from, Index from_ld) const {
    if (stored_.is_empty()) return;
    require_success(cudaMemcpy2D(to, to_ld * sizeof(T), from, from_ld * sizeof(T),
                                 stored_.rows * sizeof(T), stored_.columns, cudaMemcpyDefault));
  }

  T* given_;
  View stored_;
  std::unique_ptr<void, cudaError_t (*)(void*)> memory_{nullptr, cudaFree};
};

template <class T, class Gemm>
cublasStatus_t multiply(const char* routine, Gemm gemm, CUPORT_XT_GEMM(T)) {
  cublasStatus_t result = CUBLAS_STATUS_SUCCESS;
  const cublasStatus_t status = guarded(routine, [&] {
    runtime::require(xt_context(handle).device >= 0, cudaErrorInitializationError);
    supports(std::max({m, n, k, lda, ldb, ldc}) < std::size_t{1} << 29, "a size is too large");
    const View of_a = operand_of(op_a, m, k, lda), of_b = operand_of(op_b, k, n, ldb);
    const View of_c = operand_of(CUBLAS_OP_N, m, n, ldc);
    const OnDevice selected(handle->device);
    const Mirrored<T> left(a, of_a), right(b, of_b), product(c, of_c);
    for (const Mirrored<T>* each : {&left, &right, &product}) each->upload();
    cublasHandle_t blas = nullptr;
    if ((result = cublasCreate_v2(&blas)) != CUBLAS_STATUS_SUCCESS) return;
    result = gemm(blas, op_a, op_b, m, n, k, alpha, left.get(), left.ld(), right.get(), right.ld(),
                  beta, product.get(), product.ld());
    cublasDestroy_v2(blas);
    if (result != CUBLAS_STATUS_SUCCESS) return;
    product.download();
    require_success(cudaDeviceSynchronize());
  });
  return status != CUBLAS_STATUS_SUCCESS ? status : result;
}

} // namespace
} // namespace cuport::blas

using namespace cuport::blas;

cublasStatus_t cublasXtCreate(cublasXtHandle_t* handle) {
  return guarded(__func__, [&] {
    expect(handle != nullptr, "the pointer to the handle is null");
    *handle = new cublasXtContext();
  });
}

cublasStatus_t cublasXtDestroy(cublasXtHandle_t handle) {
  return guarded(__func__, [&] { delete &xt_context(handle); });
}

cublasStatus_t cublasXtDeviceSelect(cublasXtHandle_t handle, int count, int devices[]) {
  return guarded(__func__, [&] {
    cublasXtContext& context = xt_context(handle);
    int present = 0;
    require_success(cudaGetDeviceCount(&present));
    expect(count > 0 && devices, "no device is given");
    expect(std::all_of(devices, devices + count,
                       [&](int each) { return each >= 0 && each < present; }),
           "a device does not exist");
    context.device = devices[0];
  });
}

cublasStatus_t cublasXtSetBlockDim(cublasXtHandle_t handle, int side) {
  return guarded(__func__, [&] {
    cublasXtContext& context = xt_context(handle);
    expect(side > 0, "the side of a block is not positive");
    context.block_side = side;
  });
}

cublasStatus_t cublasXtGetBlockDim(cublasXtHandle_t handle, int* side) {
  return guarded(__func__, [&] {
    expect(side != nullptr, "the pointer to the answer is null");
    *side = xt_context(handle).block_side;
  });
}

#define DEFINE_XT_GEMM(P, T)                                                                       \
  cublasStatus_t cublasXt##P##gemm(CUPORT_XT_GEMM(T)) {                                            \
    return multiply(__func__, cublas##P##gemm_v2_64, handle, op_a, op_b, m, n, k, alpha, a, lda,   \
                    b, ldb, beta, c, ldc);                                                         \
  }
DEFINE_XT_GEMM(S, float)
DEFINE_XT_GEMM(D, double)
DEFINE_XT_GEMM(C, cuComplex)
DEFINE_XT_GEMM(Z, cuDoubleComplex)
