// Grouped batches of products. Each group is one batch of cublasGemmBatchedEx.
#include "libraries/blas/api/product.h"

#include <cuport/tools/library_calls.h>

namespace cuport::blas {
namespace {

// Every array but those of the matrices is on the host, and has an element for each group.
template <class Int> struct Groups {
  cublasStatus_t run_one(Int group, Index first) const {
    const Index scalar =
        group * Index{libraries::size_of_data_type(libraries::scalar_type(compute, type_c))};
    return cublasGemmBatchedEx_64(handle, op_a[group], op_b[group], m[group], n[group], k[group],
                                  static_cast<const char*>(alpha) + scalar, a + first, type_a,
                                  lda[group], b + first, type_b, ldb[group],
                                  static_cast<const char*>(beta) + scalar, c + first, type_c,
                                  ldc[group], sizes[group], compute, CUBLAS_GEMM_DEFAULT);
  }

  // A bad group stops the call before any has run.
  void check() const {
    supports(context_of(handle).pointer_mode == CUBLAS_POINTER_MODE_HOST,
             "the scalars of groups must be on the host");
    expect_sizes(count);
    expect(count == 0 || (op_a && op_b && m && n && k && alpha && a && lda && b && ldb && beta &&
                          c && ldc && sizes),
           "an array is null");
    expect_product_types(type_a, type_b, type_c, compute, libraries::scalar_type(compute, type_c));
    for (Int group = 0; group < count; ++group) {
      operand_of(op_a[group], m[group], k[group], lda[group], 0, sizes[group]);
      operand_of(op_b[group], k[group], n[group], ldb[group]);
      expect_ld(ldc[group], m[group]);
    }
  }

  cublasStatus_t run(const char* routine) const {
    cublasStatus_t status = guarded(routine, [&] { check(); });
    if (status != CUBLAS_STATUS_SUCCESS) return status;
    const bool is_timed = __cuportBeginRoutine(routine, nullptr);
    Index first = 0;
    for (Int group = 0; status == CUBLAS_STATUS_SUCCESS && group < count; first += sizes[group++])
      status = run_one(group, first);
    if (is_timed) __cuportEndRoutine();
    return status;
  }

  cublasHandle_t handle;
  const cublasOperation_t *op_a, *op_b;
  const Int *m, *n, *k;
  const void* alpha;
  const void* const* a;
  cudaDataType type_a;
  const Int* lda;
  const void* const* b;
  cudaDataType type_b;
  const Int* ldb;
  const void* beta;
  void* const* c;
  cudaDataType type_c;
  const Int* ldc;
  Int count;
  const Int* sizes;
  cublasComputeType_t compute;
};

} // namespace
} // namespace cuport::blas

#define RUN_GROUPS(Int, type_a, type_b, type_c, compute)                                           \
  return cuport::blas::Groups<Int>{handle,                                                         \
                                   op_a,                                                           \
                                   op_b,                                                           \
                                   m,                                                              \
                                   n,                                                              \
                                   k,                                                              \
                                   alpha,                                                          \
                                   reinterpret_cast<const void* const*>(a),                        \
                                   type_a,                                                         \
                                   lda,                                                            \
                                   reinterpret_cast<const void* const*>(b),                        \
                                   type_b,                                                         \
                                   ldb,                                                            \
                                   beta,                                                           \
                                   reinterpret_cast<void* const*>(c),                              \
                                   type_c,                                                         \
                                   ldc,                                                            \
                                   count,                                                          \
                                   sizes,                                                          \
                                   compute}                                                        \
      .run(__func__);
#define GROUPED(Int, W)                                                                            \
  cublasStatus_t cublasSgemmGroupedBatched##W(CUPORT_BLAS_GROUPS(Int, float)){                     \
      RUN_GROUPS(Int, CUDA_R_32F, CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F)} cublasStatus_t      \
      cublasDgemmGroupedBatched##W(CUPORT_BLAS_GROUPS(Int, double)){                               \
          RUN_GROUPS(Int, CUDA_R_64F, CUDA_R_64F, CUDA_R_64F, CUBLAS_COMPUTE_64F)} cublasStatus_t  \
          cublasGemmGroupedBatchedEx##W(CUPORT_BLAS_TYPED_GROUPS(Int)) {                           \
    RUN_GROUPS(Int, type_a, type_b, type_c, compute)                                               \
  }
GROUPED(int, )
GROUPED(int64_t, _64)
