// Level 2: products of a general or symmetric matrix with a vector, and updates of rank 1 and 2.
#include "libraries/blas/api/entry.h"
#include "libraries/blas/api/to_clblast.h"

namespace cuport::blas {
namespace {

template <class T> struct Strided {
  T* first;
  int n, increment;
};

// y = alpha * A * x + beta * y, where `product(alpha, x, beta, y)` calls CLBlast.
template <class T, class Product>
void accumulate(Call& call, const T* alpha, Strided<const T> x, const T* beta, Strided<T> y,
                const Product& product) {
  expect_sizes(x.n, y.n);
  expect_increments(x.increment, y.increment);
  if (x.n == 0 || y.n == 0) return;
  const T factor = call.load(alpha), kept = call.load(beta);
  const View given = call.vector(y.first, y.n, y.increment);
  if (factor == 0) return scale(call.queue(), kept, given);
  const View from = forward<T>(call, call.vector(x.first, x.n, x.increment));
  const View to = forward<T>(call, given);
  // CLBlast multiplies y even by zero, which would keep a NaN.
  if (kept == 0) scale(call.queue(), kept, to);
  product(factor, as_vector(from), kept, as_vector(to));
  put_back<T>(call, to, given);
}

template <class T>
void gemv(Call& call, cublasOperation_t op, int m, int n, const T* alpha, const T* a, int lda,
          const T* x, int incx, const T* beta, T* y, int incy) {
  const bool flip = is_transposed(op);
  expect_ld(lda, m);
  accumulate<T>(call, alpha, {x, flip ? m : n, incx}, beta, {y, flip ? n : m, incy},
                [&](T factor, auto... rest) {
                  CUPORT_CLBLAST(T, gemv)(call, kColumns, transpose_of(flip), m, n, factor,
                                          as_matrix(call.matrix(a, m, n, lda)), rest...);
                });
}

template <class T>
void gbmv(Call& call, cublasOperation_t op, int m, int n, int kl, int ku, const T* alpha,
          const T* a, int lda, const T* x, int incx, const T* beta, T* y, int incy) {
  const bool flip = is_transposed(op);
  expect_sizes(kl, ku);
  expect_ld(lda, Index{kl} + ku + 1);
  accumulate<T>(call, alpha, {x, flip ? m : n, incx}, beta, {y, flip ? n : m, incy},
                [&](T factor, auto... rest) {
                  CUPORT_CLBLAST(T, gbmv)(call, kColumns, transpose_of(flip), m, n, kl, ku, factor,
                                          as_matrix(call.matrix(a, kl + ku + 1, n, lda)), rest...);
                });
}

template <class T>
void symv(Call& call, cublasFillMode_t fill, int n, const T* alpha, const T* a, int lda, const T* x,
          int incx, const T* beta, T* y, int incy) {
  const CLBlastTriangle triangle = triangle_of(fill);
  expect_ld(lda, n);
  accumulate<T>(call, alpha, {x, n, incx}, beta, {y, n, incy}, [&](T factor, auto... rest) {
    CUPORT_CLBLAST(T, symv)(call, kColumns, triangle, n, factor,
                            as_matrix(call.matrix(a, n, n, lda)), rest...);
  });
}

template <class T>
void sbmv(Call& call, cublasFillMode_t fill, int n, int k, const T* alpha, const T* a, int lda,
          const T* x, int incx, const T* beta, T* y, int incy) {
  const CLBlastTriangle triangle = triangle_of(fill);
  expect_sizes(k);
  expect_ld(lda, k + Index{1});
  accumulate<T>(call, alpha, {x, n, incx}, beta, {y, n, incy}, [&](T factor, auto... rest) {
    CUPORT_CLBLAST(T, sbmv)(call, kColumns, triangle, n, k, factor,
                            as_matrix(call.matrix(a, k + 1, n, lda)), rest...);
  });
}

template <class T>
void spmv(Call& call, cublasFillMode_t fill, int n, const T* alpha, const T* a, const T* x,
          int incx, const T* beta, T* y, int incy) {
  const CLBlastTriangle triangle = triangle_of(fill);
  accumulate<T>(call, alpha, {x, n, incx}, beta, {y, n, incy}, [&](T factor, auto... rest) {
    CUPORT_CLBLAST(T, spmv)(call, kColumns, triangle, n, factor, as_packed(call.packed(a, n)),
                            rest...);
  });
}

// Calls `product(alpha, vectors...)` unless there is nothing to add.
template <class T, class Product, class... Vectors>
void update(Call& call, const T* alpha, const Product& product, const Vectors&... vectors) {
  expect_sizes(vectors.n...);
  expect_increments(vectors.increment...);
  if (((vectors.n == 0) || ...)) return;
  const T factor = call.load(alpha);
  if (factor == 0) return;
  product(factor,
          as_vector(forward<T>(call, call.vector(vectors.first, vectors.n, vectors.increment)))...);
}

template <class T>
void ger(Call& call, int m, int n, const T* alpha, const T* x, int incx, const T* y, int incy, T* a,
         int lda) {
  expect_ld(lda, m);
  const auto product = [&](auto... terms) {
    CUPORT_CLBLAST(T, ger)(call, kColumns, m, n, terms..., as_matrix(call.matrix(a, m, n, lda)));
  };
  update(call, alpha, product, Strided<const T>{x, m, incx}, Strided<const T>{y, n, incy});
}

template <class T>
void syr(Call& call, cublasFillMode_t fill, int n, const T* alpha, const T* x, int incx, T* a,
         int lda) {
  const CLBlastTriangle triangle = triangle_of(fill);
  expect_ld(lda, n);
  const auto product = [&](auto... terms) {
    CUPORT_CLBLAST(T, syr)(call, kColumns, triangle, n, terms...,
                           as_matrix(call.matrix(a, n, n, lda)));
  };
  update(call, alpha, product, Strided<const T>{x, n, incx});
}

template <class T>
void spr(Call& call, cublasFillMode_t fill, int n, const T* alpha, const T* x, int incx, T* a) {
  const CLBlastTriangle triangle = triangle_of(fill);
  const auto product = [&](auto... terms) {
    CUPORT_CLBLAST(T, spr)(call, kColumns, triangle, n, terms..., as_packed(call.packed(a, n)));
  };
  update(call, alpha, product, Strided<const T>{x, n, incx});
}

template <class T>
void syr2(Call& call, cublasFillMode_t fill, int n, const T* alpha, const T* x, int incx,
          const T* y, int incy, T* a, int lda) {
  const CLBlastTriangle triangle = triangle_of(fill);
  expect_ld(lda, n);
  const auto product = [&](auto... terms) {
    CUPORT_CLBLAST(T, syr2)(call, kColumns, triangle, n, terms...,
                            as_matrix(call.matrix(a, n, n, lda)));
  };
  update(call, alpha, product, Strided<const T>{x, n, incx}, Strided<const T>{y, n, incy});
}

template <class T>
void spr2(Call& call, cublasFillMode_t fill, int n, const T* alpha, const T* x, int incx,
          const T* y, int incy, T* a) {
  const CLBlastTriangle triangle = triangle_of(fill);
  const auto product = [&](auto... terms) {
    CUPORT_CLBLAST(T, spr2)(call, kColumns, triangle, n, terms..., as_packed(call.packed(a, n)));
  };
  update(call, alpha, product, Strided<const T>{x, n, incx}, Strided<const T>{y, n, incy});
}

} // namespace
} // namespace cuport::blas

CUPORT_BLAS_DEFINE(CUPORT_BLAS_LEVEL2)
