// Level 2: products of a general, symmetric or Hermitian matrix with a vector, and updates of rank
// 1 and 2.
#include "libraries/blas/api/elementwise.h"
#include "libraries/blas/api/entry.h"
#include "libraries/blas/api/product.h"
#include "libraries/blas/api/tables.h"

namespace cuport::blas {
namespace {

// y = alpha * A * x + beta * y, where `matrix()` gives A. With an alpha of zero it need not exist.
void accumulate(Call& call, Pointer alpha, const auto& matrix, Pointer x, const View& in_x,
                Pointer beta, Pointer y, const View& in_y) {
  expect_sizes(in_x.rows, in_y.rows);
  expect_increments(in_x.row_step, in_y.row_step);
  if (in_x.is_empty() || in_y.is_empty()) return;
  Multiplication product = {
      .alpha = call.scalar(alpha), .beta = call.scalar(beta), .c = call.place(y, in_y)};
  if (product.alpha.is(0)) {
    product.a = call.place(x, matrix_of(in_y.rows, 0, in_y.rows));
  } else {
    product.a = matrix();
    product.b = call.place(x, in_x);
  }
  multiply_vector(call, product);
}

void gemv(Call& call, cublasOperation_t op, Index m, Index n, Pointer alpha, Pointer a, Index lda,
          Index stride_a, Pointer x, Index incx, Index stride_x, Pointer beta, Pointer y,
          Index incy, Index stride_y, Index count) {
  if (is_transposed(op)) std::swap(m, n);
  const View layout = operand_of(op, m, n, lda, stride_a, count);
  accumulate(
      call, alpha, [&] { return call.place(a, layout); }, x, vector_of(n, incx, stride_x, count),
      beta, y, vector_of(m, incy, stride_y, count));
}

void gemv(Call& call, cublasOperation_t op, Index m, Index n, Pointer alpha, Pointer a, Index lda,
          Pointer x, Index incx, Pointer beta, Pointer y, Index incy) {
  gemv(call, op, m, n, alpha, a, lda, 0, x, incx, 0, beta, y, incy, 0, 1);
}

void gemv(Call& call, cublasOperation_t op, Index m, Index n, Pointer alpha, Table a, Index lda,
          Table x, Index incx, Pointer beta, Table y, Index incy, Index count) {
  if (is_transposed(op)) std::swap(m, n);
  View layout = operand_of(op, m, n, lda);
  expect_sizes(count);
  expect_increments(incx, incy);
  if (m == 0 || n == 0 || count == 0) return;
  if (call.scalar(alpha).is(0)) layout.columns = 0;
  for_each_piece(call, count,
                 {{a, layout},
                  {x, vector_of(layout.columns, incx)},
                  {y, vector_of(m, incy), !call.scalar(beta).is(0)}},
                 [&](const std::vector<View>& views, Index) {
                   multiply_vector(
                       call, {call.scalar(alpha), views[0], views[1], call.scalar(beta), views[2]});
                 });
}

void gbmv(Call& call, cublasOperation_t op, Index m, Index n, Index kl, Index ku, Pointer alpha,
          Pointer a, Index lda, Pointer x, Index incx, Pointer beta, Pointer y, Index incy) {
  const bool flip = is_transposed(op);
  expect_sizes(kl, ku, lda);
  expect(lda - kl > ku, "a leading dimension is too small");
  accumulate(
      call, alpha, [&] { return call.band(a, m, n, kl, ku, lda).after(op); }, x,
      vector_of(flip ? m : n, incx), beta, y, vector_of(flip ? n : m, incy));
}

template <Mirror kMirror> struct Mirrored {
  static void full(Call& call, cublasFillMode_t fill, Index n, Pointer alpha, Pointer a, Index lda,
                   Pointer x, Index incx, Pointer beta, Pointer y, Index incy) {
    const bool upper = is_upper(fill);
    expect_ld(lda, n);
    accumulate(
        call, alpha, [&] { return call.matrix(a, n, n, lda).triangle(upper, kMirror); }, x,
        vector_of(n, incx), beta, y, vector_of(n, incy));
  }

  static void banded(Call& call, cublasFillMode_t fill, Index n, Index k, Pointer alpha, Pointer a,
                     Index lda, Pointer x, Index incx, Pointer beta, Pointer y, Index incy) {
    const bool upper = is_upper(fill);
    expect_sizes(k);
    expect(lda > k, "a leading dimension is too small");
    const auto band = [&] {
      return call.band(a, n, n, upper ? 0 : k, upper ? k : 0, lda).triangle(upper, kMirror);
    };
    accumulate(call, alpha, band, x, vector_of(n, incx), beta, y, vector_of(n, incy));
  }

  static void packed(Call& call, cublasFillMode_t fill, Index n, Pointer alpha, Pointer a,
                     Pointer x, Index incx, Pointer beta, Pointer y, Index incy) {
    const bool upper = is_upper(fill);
    accumulate(
        call, alpha, [&] { return call.packed(a, n, upper).triangle(upper, kMirror); }, x,
        vector_of(n, incx), beta, y, vector_of(n, incy));
  }
};
constexpr auto symv = Mirrored<Mirror::Symmetric>::full, hemv = Mirrored<Mirror::Hermitian>::full;
constexpr auto sbmv = Mirrored<Mirror::Symmetric>::banded,
               hbmv = Mirrored<Mirror::Hermitian>::banded;
constexpr auto spmv = Mirrored<Mirror::Symmetric>::packed,
               hpmv = Mirrored<Mirror::Hermitian>::packed;

// A += alpha * x * y^T, or with y^H, where `matrix()` gives A. See the kernel for `terms`.
void update(Call& call, Index m, Index n, Pointer alpha, Pointer x, Index incx, Pointer y,
            Index incy, bool conjugates, cl_int terms, const auto& matrix) {
  expect_sizes(m, n);
  expect_increments(incx, incy);
  if (m == 0 || n == 0) return;
  const Scalar factor = call.scalar(alpha);
  if (factor.is(0)) return;
  const View a = matrix();
  elementwise(call, "update", a, factor, call.vector(x, m, incx),
              call.vector(y, n, incy).transposed().conjugated(conjugates), a, terms);
}

template <bool kConjugates>
void general_update(Call& call, Index m, Index n, Pointer alpha, Pointer x, Index incx, Pointer y,
                    Index incy, Pointer a, Index lda) {
  expect_ld(lda, m);
  update(call, m, n, alpha, x, incx, y, incy, kConjugates, 1,
         [&] { return call.matrix(a, m, n, lda); });
}
constexpr auto ger = general_update<false>, geru = ger, gerc = general_update<true>;

// Without a leading dimension the matrix is packed.
template <Mirror kMirror> struct MirroredUpdate {
  void operator()(Call& call, cublasFillMode_t fill, Index n, Pointer alpha, Pointer x, Index incx,
                  Pointer y, Index incy, Pointer a, std::optional<Index> lda = {},
                  int terms = 2) const {
    const bool upper = is_upper(fill);
    if (lda) expect_ld(*lda, n);
    update(call, n, n, alpha, x, incx, y, incy, kMirror == Mirror::Hermitian, terms, [&] {
      return (lda ? call.matrix(a, n, n, *lda) : call.packed(a, n, upper)).triangle(upper, kMirror);
    });
  }
  void operator()(Call& call, cublasFillMode_t fill, Index n, Pointer alpha, Pointer x, Index incx,
                  Pointer a, std::optional<Index> lda = {}) const {
    (*this)(call, fill, n, alpha, x, incx, x, incx, a, lda, 1);
  }
};
constexpr MirroredUpdate<Mirror::Symmetric> syr, spr, syr2, spr2;
constexpr MirroredUpdate<Mirror::Hermitian> her, hpr, her2, hpr2;

} // namespace
} // namespace cuport::blas

CUPORT_BLAS_DEFINE(CUPORT_BLAS_LEVEL2)
