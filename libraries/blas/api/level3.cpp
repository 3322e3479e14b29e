// Level 3: symmetric products, and cuBLAS's own geam and dgmm.
#include "libraries/blas/api/entry.h"
#include "libraries/blas/api/gemm.h"
#include "libraries/blas/api/to_clblast.h"

namespace cuport::blas {
namespace {

template <class T>
void symm(Call& call, cublasSideMode_t side, cublasFillMode_t fill, int m, int n, const T* alpha,
          const T* a, int lda, const T* b, int ldb, const T* beta, T* c, int ldc) {
  const CLBlastTriangle triangle = triangle_of(fill);
  const int order = is_left(side) ? m : n;
  expect_sizes(m, n);
  expect_ld(lda, order);
  expect_ld(std::min(ldb, ldc), m);
  if (m == 0 || n == 0) return;
  const T factor = call.load(alpha), kept = call.load(beta);
  const View result = call.matrix(c, m, n, ldc);
  if (factor == 0) return scale(call.queue(), kept, result);
  CUPORT_CLBLAST(T, symm)(call, kColumns, side_of(side), triangle, m, n, factor,
                          as_matrix(call.matrix(a, order, order, lda)),
                          as_matrix(call.matrix(b, m, n, ldb)), kept, as_matrix(result));
}

// An update of rank k or 2k to one triangle of C, by `product(alpha, a, b, beta, c)`.
template <class T, class Product>
void update(Call& call, cublasFillMode_t fill, cublasOperation_t op, int n, int k, const T* alpha,
            const T* a, int lda, const T* b, int ldb, const T* beta, T* c, int ldc,
            const Product& product) {
  triangle_of(fill);
  const int rows = is_transposed(op) ? k : n, columns = is_transposed(op) ? n : k;
  expect_sizes(n, k);
  expect_ld(std::min(lda, ldb), rows);
  expect_ld(ldc, n);
  if (n == 0) return;
  const T factor = call.load(alpha), kept = call.load(beta);
  const View result = call.matrix(c, n, n, ldc);
  if (factor == 0 || k == 0) return scale(call.queue(), kept, result, fill);
  product(factor, call.matrix(a, rows, columns, lda), call.matrix(b, rows, columns, ldb), kept,
          result);
}

template <class T>
void syrk(Call& call, cublasFillMode_t fill, cublasOperation_t op, int n, int k, const T* alpha,
          const T* a, int lda, const T* beta, T* c, int ldc) {
  update(call, fill, op, n, k, alpha, a, lda, a, lda, beta, c, ldc,
         [&](T factor, const View& first, const View& /*same*/, T kept, const View& result) {
           CUPORT_CLBLAST(T, syrk)(call, kColumns, triangle_of(fill),
                                   transpose_of(is_transposed(op)), n, k, factor, as_matrix(first),
                                   kept, as_matrix(result));
         });
}

template <class T>
void syr2k(Call& call, cublasFillMode_t fill, cublasOperation_t op, int n, int k, const T* alpha,
           const T* a, int lda, const T* b, int ldb, const T* beta, T* c, int ldc) {
  update(call, fill, op, n, k, alpha, a, lda, b, ldb, beta, c, ldc,
         [&](T factor, const View& first, const View& second, T kept, const View& result) {
           CUPORT_CLBLAST(T, syr2k)(call, kColumns, triangle_of(fill),
                                    transpose_of(is_transposed(op)), n, k, factor, as_matrix(first),
                                    as_matrix(second), kept, as_matrix(result));
         });
}

template <class T>
void syrkx(Call& call, cublasFillMode_t fill, cublasOperation_t op, int n, int k, const T* alpha,
           const T* a, int lda, const T* b, int ldb, const T* beta, T* c, int ldc) {
  update(call, fill, op, n, k, alpha, a, lda, b, ldb, beta, c, ldc,
         [&](T factor, const View& first, const View& second, T kept, const View& result) {
           const View whole = call.temporary<T>(n, n);
           multiply(call, {n, n, k, is_transposed(op), !is_transposed(op)}, factor, first, second,
                    T{0}, whole);
           combine<T>(call.queue(), 1, whole, kept, result, result, fill);
         });
}

template <class T>
void geam(Call& call, cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, const T* alpha,
          const T* a, int lda, const T* beta, const T* b, int ldb, T* c, int ldc) {
  const bool flip_a = is_transposed(op_a), flip_b = is_transposed(op_b);
  expect_sizes(m, n);
  expect_ld(lda, flip_a ? n : m);
  expect_ld(ldb, flip_b ? n : m);
  expect_ld(ldc, m);
  if (m == 0 || n == 0) return;
  const T first = call.load(alpha), second = call.load(beta);
  const View result = call.matrix(c, m, n, ldc);
  const auto term = [&](T factor, const T* given, int ld, bool flip) {
    if (factor == 0) return result;
    expect(given != c || (!flip && ld == ldc),
           "an operand that is also the result must have its layout");
    return call.matrix(given, flip ? n : m, flip ? m : n, ld).transposed(flip);
  };
  combine(call.queue(), first, term(first, a, lda, flip_a), second, term(second, b, ldb, flip_b),
          result);
}

template <class T>
void dgmm(Call& call, cublasSideMode_t side, int m, int n, const T* a, int lda, const T* x,
          int incx, T* c, int ldc) {
  const bool left = is_left(side);
  expect_sizes(m, n);
  expect_ld(std::min(lda, ldc), m);
  if (m == 0 || n == 0) return;
  // As a matrix, a vector has the same numbers in every column.
  const View diagonal = call.vector(x, left ? m : n, incx).transposed(!left);
  multiply_elements<T>(call.queue(), call.matrix(a, m, n, lda), diagonal,
                       call.matrix(c, m, n, ldc));
}

} // namespace
} // namespace cuport::blas

CUPORT_BLAS_DEFINE(CUPORT_BLAS_LEVEL3)
