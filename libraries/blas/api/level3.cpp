// Level 3: symmetric and Hermitian products, and cuBLAS's own geam and dgmm.
#include "libraries/blas/api/elementwise.h"
#include "libraries/blas/api/entry.h"
#include "libraries/blas/api/product.h"

namespace cuport::blas {
namespace {

template <Mirror kMirror>
void mirrored_product(Call& call, cublasSideMode_t side, cublasFillMode_t fill, Index m, Index n,
                      Pointer alpha, Pointer a, Index lda, Pointer b, Index ldb, Pointer beta,
                      Pointer c, Index ldc) {
  const bool upper = is_upper(fill), left = is_left(side);
  const Index order = left ? m : n;
  expect_sizes(m, n);
  expect_ld(lda, order);
  expect_ld(std::min(ldb, ldc), m);
  if (m == 0 || n == 0) return;
  const Scalar factor = call.scalar(alpha), kept = call.scalar(beta);
  const View result = call.matrix(c, m, n, ldc);
  if (factor.is(0)) return scale(call, kept, result);
  const View square = call.matrix(a, order, order, lda).triangle(upper, kMirror);
  const View other = call.matrix(b, m, n, ldb);
  multiply(call, {factor, left ? square : other, left ? other : square, kept, result});
}
constexpr auto symm = mirrored_product<Mirror::Symmetric>,
               hemm = mirrored_product<Mirror::Hermitian>;

// The product's c is a triangle. The block beside its two halves is a general product, so little
// is computed in vain.
void multiply_into_triangle(Call& call, const Multiplication& product) {
  constexpr Index kWhole = 256;
  const Scalar &alpha = product.alpha, &beta = product.beta;
  const View &a = product.a, &b = product.b, &c = product.c;
  const Index n = c.rows, k = a.columns, half = round_up(n / 2, kWhole / 2);
  if (n <= kWhole) {
    const View square = call.temporary(c.type, n, n, 1);
    multiply(call, {1, a, b, 0, square});
    return combine(call, alpha, square, beta, c, c);
  }
  const auto block = [&](Index row, Index column) -> Multiplication {
    const Index height = row == 0 ? half : n - half, width = column == 0 ? half : n - half;
    return {alpha, a.block(row, 0, height, k), b.block(0, column, k, width), beta,
            c.block(row, column, height, width)};
  };
  multiply(call, c.below == 0 ? block(0, half) : block(half, 0));
  multiply_into_triangle(call, block(0, 0));
  multiply_into_triangle(call, block(half, half));
}

// C = alpha * op(A) * op(B)^T + beta * C, or with ^H. A second term is the first one's mirror
// image.
template <Mirror kMirror, int kTerms> struct RankUpdate {
  void operator()(Call& call, cublasFillMode_t fill, cublasOperation_t op, Index n, Index k,
                  Pointer alpha, Pointer a, Index lda, Pointer b, Index ldb, Pointer beta,
                  Pointer c, Index ldc) const {
    constexpr bool kIsHermitian = kMirror == Mirror::Hermitian;
    const bool upper = is_upper(fill);
    const View in_a = operand_of(op, n, k, lda), in_b = operand_of(op, n, k, ldb);
    expect(!is_complex(c.type) || op != (kIsHermitian ? CUBLAS_OP_T : CUBLAS_OP_C),
           "the operation does not suit the matrix's kind of symmetry");
    expect_ld(ldc, n);
    if (n == 0) return;
    Scalar factor = call.scalar(alpha);
    const Scalar kept = call.scalar(beta);
    const View result = call.matrix(c, n, n, ldc).triangle(upper, kMirror);
    if (factor.is(0) || k == 0) return scale(call, kept, result);
    const View first = call.place(a, in_a), second = call.place(b, in_b);
    const auto mirrored = [](const View& view) {
      return view.transposed().conjugated(kIsHermitian);
    };
    multiply_into_triangle(call, {factor, first, mirrored(second), kept, result});
    factor.is_conjugated = kIsHermitian;
    if (kTerms == 2) multiply_into_triangle(call, {factor, second, mirrored(first), 1, result});
  }

  void operator()(Call& call, cublasFillMode_t fill, cublasOperation_t op, Index n, Index k,
                  Pointer alpha, Pointer a, Index lda, Pointer beta, Pointer c, Index ldc) const {
    (*this)(call, fill, op, n, k, alpha, a, lda, a, lda, beta, c, ldc);
  }

  void operator()(Call& call, cublasFillMode_t fill, cublasOperation_t op, Index n, Index k,
                  Pointer alpha, const void* a, int type_a, Index lda, Pointer beta, void* c,
                  int type_c, Index ldc) const {
    supports(type_a == CUDA_C_32F && type_c == CUDA_C_32F, "cuport takes only CUDA_C_32F here");
    (*this)(call, fill, op, n, k, alpha, {a, type_a}, lda, beta, {c, type_c}, ldc);
  }
};
constexpr RankUpdate<Mirror::Symmetric, 1> syrk, syrkx;
constexpr RankUpdate<Mirror::Hermitian, 1> herk, herkx;
constexpr RankUpdate<Mirror::Symmetric, 2> syr2k;
constexpr RankUpdate<Mirror::Hermitian, 2> her2k;

void geam(Call& call, cublasOperation_t op_a, cublasOperation_t op_b, Index m, Index n,
          Pointer alpha, Pointer a, Index lda, Pointer beta, Pointer b, Index ldb, Pointer c,
          Index ldc) {
  const View in_a = operand_of(op_a, m, n, lda), in_b = operand_of(op_b, m, n, ldb);
  expect_ld(ldc, m);
  if (m == 0 || n == 0) return;
  const Scalar first = call.scalar(alpha), second = call.scalar(beta);
  const View result = call.matrix(c, m, n, ldc);
  const auto term = [&](const Scalar& factor, Pointer given, const View& layout) {
    // A factor on the device must be zero if its matrix is not given.
    if (factor.is(0) || (factor.memory && !given.address)) return result;
    expect(given.address != c.address || (!layout.is_transposed && layout.column_step == ldc),
           "an operand that is also the result must have its layout");
    return call.place(given, layout);
  };
  combine(call, first, term(first, a, in_a), second, term(second, b, in_b), result);
}

void dgmm(Call& call, cublasSideMode_t side, Index m, Index n, Pointer a, Index lda, Pointer x,
          Index incx, Pointer c, Index ldc) {
  const bool left = is_left(side);
  expect_sizes(m, n);
  expect_ld(std::min(lda, ldc), m);
  if (m == 0 || n == 0) return;
  // As a matrix, a vector has the same numbers in every column.
  const View diagonal = call.vector(x, left ? m : n, incx).transposed(!left);
  const View result = call.matrix(c, m, n, ldc);
  elementwise(call, "multiply_elements", result, call.matrix(a, m, n, lda), diagonal, result);
}

} // namespace
} // namespace cuport::blas

CUPORT_BLAS_DEFINE(CUPORT_BLAS_LEVEL3)
