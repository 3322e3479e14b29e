// GEMM in all its forms.
#include "libraries/blas/api/entry.h"
#include "libraries/blas/api/product.h"
#include "libraries/blas/api/tables.h"

namespace cuport::blas {
namespace {

// What all the forms share.
struct Gemms {
  cublasOperation_t op_a, op_b;
  Index m, n, k;
  Pointer alpha;
  Index lda, ldb;
  Pointer beta;
  Index ldc, count;
  int compute = CUBLAS_COMPUTE_32F;

  // Its Views are layouts. With an alpha of zero, A and B need not even exist.
  Multiplication checked(Call& call, Index stride_a, Index stride_b, Index stride_c,
                         Index batch) const {
    expect_sizes(count);
    Multiplication product = {.a = operand_of(op_a, m, k, lda, stride_a, batch),
                              .b = operand_of(op_b, k, n, ldb, stride_b, batch),
                              .c = operand_of(CUBLAS_OP_N, m, n, ldc, stride_c, batch),
                              .allows_tf32 = choose_arithmetic(call, compute)};
    if (!is_empty() && call.scalar(alpha).is(0)) product.a.columns = product.b.rows = 0;
    return product;
  }
  bool is_empty() const { return m == 0 || n == 0 || count == 0; }

  void run(Call& call, Pointer a, Index stride_a, Pointer b, Index stride_b, Pointer c,
           Index stride_c) const {
    const Multiplication layouts = checked(call, stride_a, stride_b, stride_c, count);
    if (is_empty()) return;
    multiply(call, {call.scalar(alpha), call.place(a, layouts.a), call.place(b, layouts.b),
                    call.scalar(beta), call.place(c, layouts.c), layouts.allows_tf32});
  }

  void run(Call& call, Table a, Table b, Table c) const {
    const Multiplication layouts = checked(call, 0, 0, 0, 1);
    if (is_empty()) return;
    for_each_piece(call, count,
                   {{a, layouts.a}, {b, layouts.b}, {c, layouts.c, !call.scalar(beta).is(0)}},
                   [&](const std::vector<View>& views, Index) {
                     multiply(call, {call.scalar(alpha), views[0], views[1], call.scalar(beta),
                                     views[2], layouts.allows_tf32});
                   });
  }
};

void gemm(Call& call, cublasOperation_t op_a, cublasOperation_t op_b, Index m, Index n, Index k,
          Pointer alpha, Pointer a, Index lda, Pointer b, Index ldb, Pointer beta, Pointer c,
          Index ldc) {
  Gemms{op_a, op_b, m, n, k, alpha, lda, ldb, beta, ldc, 1}.run(call, a, 0, b, 0, c, 0);
}

void gemm(Call& call, cublasOperation_t op_a, cublasOperation_t op_b, Index m, Index n, Index k,
          Pointer alpha, Pointer a, Index lda, Index stride_a, Pointer b, Index ldb, Index stride_b,
          Pointer beta, Pointer c, Index ldc, Index stride_c, Index count) {
  Gemms{op_a, op_b, m, n, k, alpha, lda, ldb, beta, ldc, count}.run(call, a, stride_a, b, stride_b,
                                                                    c, stride_c);
}

void gemm(Call& call, cublasOperation_t op_a, cublasOperation_t op_b, Index m, Index n, Index k,
          Pointer alpha, Table a, Index lda, Table b, Index ldb, Pointer beta, Table c, Index ldc,
          Index count) {
  Gemms{op_a, op_b, m, n, k, alpha, lda, ldb, beta, ldc, count}.run(call, a, b, c);
}

// Returns the type of the scalars.
int checked_types(int type_a, int type_b, int type_c, int compute, int algorithm) {
  expect((algorithm >= CUBLAS_GEMM_DEFAULT && algorithm <= CUBLAS_GEMM_ALGO23) ||
             (algorithm >= CUBLAS_GEMM_DEFAULT_TENSOR_OP &&
              algorithm <= CUBLAS_GEMM_ALGO15_TENSOR_OP) ||
             algorithm == CUBLAS_GEMM_AUTOTUNE,
         "the algorithm is unknown");
  const int scalars = libraries::scalar_type(compute, type_c);
  expect_product_types(type_a, type_b, type_c, compute, scalars);
  return scalars;
}

// cublasGemmStridedBatchedEx
void gemm(Call& call, cublasOperation_t op_a, cublasOperation_t op_b, Index m, Index n, Index k,
          const void* alpha, const void* a, int type_a, Index lda, Index stride_a, const void* b,
          int type_b, Index ldb, Index stride_b, const void* beta, void* c, int type_c, Index ldc,
          Index stride_c, Index count, int compute, int algorithm) {
  const int type = checked_types(type_a, type_b, type_c, compute, algorithm);
  Gemms{op_a, op_b, m, n, k, {alpha, type}, lda, ldb, {beta, type}, ldc, count, compute}.run(
      call, {a, type_a}, stride_a, {b, type_b}, stride_b, {c, type_c}, stride_c);
}

// cublasGemmEx, and without the last two, cublasSgemmEx and cublasCgemmEx.
template <class T>
void gemm(Call& call, cublasOperation_t op_a, cublasOperation_t op_b, Index m, Index n, Index k,
          const T* alpha, const void* a, cudaDataType type_a, Index lda, const void* b, int type_b,
          Index ldb, const T* beta, void* c, int type_c, Index ldc,
          int compute = libraries::kElement<T*>.value_or(0), int algorithm = CUBLAS_GEMM_DEFAULT) {
  gemm(call, op_a, op_b, m, n, k, alpha, a, type_a, lda, 0, b, type_b, ldb, 0, beta, c, type_c, ldc,
       0, 1, compute, algorithm);
}

// cublasGemmBatchedEx
void gemm(Call& call, cublasOperation_t op_a, cublasOperation_t op_b, Index m, Index n, Index k,
          const void* alpha, const void* const* a, int type_a, Index lda, const void* const* b,
          int type_b, Index ldb, const void* beta, void* const* c, int type_c, Index ldc,
          Index count, int compute, int algorithm) {
  const int type = checked_types(type_a, type_b, type_c, compute, algorithm);
  Gemms{op_a, op_b, m, n, k, {alpha, type}, lda, ldb, {beta, type}, ldc, count, compute}.run(
      call, {a, type_a}, {b, type_b}, {c, type_c});
}

} // namespace
} // namespace cuport::blas

CUPORT_BLAS_DEFINE(CUPORT_BLAS_GEMM)
