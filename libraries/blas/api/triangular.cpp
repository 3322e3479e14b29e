// Levels 2 and 3: products with a triangular matrix, and solutions of triangular systems.
#include "libraries/blas/api/triangular.h"

#include "libraries/blas/api/elementwise.h"
#include "libraries/blas/api/entry.h"
#include "libraries/blas/api/product.h"
#include "libraries/blas/api/tables.h"

#include <bit>

namespace cuport::blas {
namespace {

// The options that every routine here takes, checked.
struct Triangle {
  Triangle(cublasFillMode_t fill, cublasOperation_t op, cublasDiagType_t diag)
      : upper(is_upper(fill)), unit(is_unit(diag)), op(op) {
    is_transposed(op);
  }

  View of(const View& stored) const {
    View half = stored.triangle(upper).after(op);
    half.has_unit_diagonal = unit;
    return half;
  }

  bool upper, unit;
  cublasOperation_t op;
};

template <bool kSolves> struct OnVector {
  // `stored()` gives the matrix.
  static void run(Call& call, const Triangle& triangle, Index n, const auto& stored, Pointer x,
                  Index incx) {
    expect_sizes(n);
    expect_increments(incx);
    if (n == 0) return;
    const View a = triangle.of(stored()), vector = call.vector(x, n, incx);
    if (kSolves) return solve(call, a, vector);
    multiply_vector(call, {1, a, copy_of(call, vector), 0, vector});
  }

  static void full(Call& call, cublasFillMode_t fill, cublasOperation_t op, cublasDiagType_t diag,
                   Index n, Pointer a, Index lda, Pointer x, Index incx) {
    expect_ld(lda, n);
    run(call, {fill, op, diag}, n, [&] { return call.matrix(a, n, n, lda); }, x, incx);
  }

  static void banded(Call& call, cublasFillMode_t fill, cublasOperation_t op, cublasDiagType_t diag,
                     Index n, Index k, Pointer a, Index lda, Pointer x, Index incx) {
    const bool upper = is_upper(fill);
    expect_sizes(k);
    expect(lda > k, "a leading dimension is too small");
    run(
        call, {fill, op, diag}, n,
        [&] { return call.band(a, n, n, upper ? 0 : k, upper ? k : 0, lda); }, x, incx);
  }

  static void packed(Call& call, cublasFillMode_t fill, cublasOperation_t op, cublasDiagType_t diag,
                     Index n, Pointer a, Pointer x, Index incx) {
    run(call, {fill, op, diag}, n, [&] { return call.packed(a, n, is_upper(fill)); }, x, incx);
  }
};
constexpr auto trmv = OnVector<false>::full, trsv = OnVector<true>::full;
constexpr auto tbmv = OnVector<false>::banded, tbsv = OnVector<true>::banded;
constexpr auto tpmv = OnVector<false>::packed, tpsv = OnVector<true>::packed;

// Returns the order of the triangle.
Index checked_order(cublasSideMode_t side, Index m, Index n, Index lda, Index ldb) {
  const Index order = is_left(side) ? m : n;
  expect_sizes(m, n);
  expect_ld(lda, order);
  expect_ld(ldb, m);
  return order;
}

void trmm(Call& call, cublasSideMode_t side, cublasFillMode_t fill, cublasOperation_t op,
          cublasDiagType_t diag, Index m, Index n, Pointer alpha, Pointer a, Index lda, Pointer b,
          Index ldb, Pointer c, Index ldc) {
  const Triangle triangle(fill, op, diag);
  const Index order = checked_order(side, m, n, lda, std::min(ldb, ldc));
  if (m == 0 || n == 0) return;
  const Scalar factor = call.scalar(alpha);
  const View result = call.matrix(c, m, n, ldc);
  if (factor.is(0)) return scale(call, 0, result);
  const View half = triangle.of(call.matrix(a, order, order, lda));
  View other = call.matrix(b, m, n, ldb);
  if (b.address == c.address) other = copy_of(call, other);
  multiply(call, {factor, is_left(side) ? half : other, is_left(side) ? other : half, 0, result});
}

// From the right, the transposes make a system from the left.
void solve_from(Call& call, cublasSideMode_t side, const Scalar& factor, const View& a,
                const View& b) {
  scale(call, factor, b);
  if (!factor.is(0)) solve(call, a.transposed(!is_left(side)), b.transposed(!is_left(side)));
}

void trsm(Call& call, cublasSideMode_t side, cublasFillMode_t fill, cublasOperation_t op,
          cublasDiagType_t diag, Index m, Index n, Pointer alpha, Pointer a, Index lda, Pointer b,
          Index ldb) {
  const Triangle triangle(fill, op, diag);
  const Index order = checked_order(side, m, n, lda, ldb);
  if (m == 0 || n == 0) return;
  const Scalar factor = call.scalar(alpha);
  solve_from(call, side, factor, triangle.of(call.matrix(a, factor.is(0) ? 0 : order, order, lda)),
             call.matrix(b, m, n, ldb));
}

void trsm(Call& call, cublasSideMode_t side, cublasFillMode_t fill, cublasOperation_t op,
          cublasDiagType_t diag, Index m, Index n, Pointer alpha, Table a, Index lda, Table b,
          Index ldb, Index count) {
  const Triangle triangle(fill, op, diag);
  const Index order = checked_order(side, m, n, lda, ldb);
  expect_sizes(count);
  if (m == 0 || n == 0 || count == 0) return;
  const View square = matrix_of(call.scalar(alpha).is(0) ? 0 : order, order, lda);
  for_each_piece(call, count, {{a, square}, {b, matrix_of(m, n, ldb)}},
                 [&](const std::vector<View>& views, Index) {
                   solve_from(call, side, call.scalar(alpha), triangle.of(views[0]), views[1]);
                 });
}

void repack(Call& call, cublasFillMode_t fill, Index n, Pointer packed, Pointer a, Index lda) {
  const bool upper = is_upper(fill);
  expect_sizes(n);
  expect_ld(lda, n);
  const View full = call.matrix(a, n, n, lda).triangle(upper), half = call.packed(packed, n, upper);
  assign(call, a.is_written ? half : full, a.is_written ? full : half);
}
constexpr auto tpttr = repack;

void trttp(Call& call, cublasFillMode_t fill, Index n, Pointer a, Index lda, Pointer packed) {
  repack(call, fill, n, packed, a, lda);
}

void substitute(Call& call, const View& a, const View& b) {
  const Index size = group_size_on(call), reach = std::min(std::max(a.below, a.above), b.rows - 1);
  const Domain domain =
      domain_of(b, std::min<Index>(size, std::bit_ceil<std::uint64_t>(reach + 1)));
  launch(call, call.queue().kernel(program_for(call, embedded::kSubstitute, b.type), "substitute"),
         divide_up(domain.lines, size / domain.height), size, b, domain, a, b);
}

} // namespace

// One half of the unknowns is found first, and a general product takes it out of the other.
void solve(Call& call, const View& a, const View& b) {
  if (b.is_empty()) return;
  const Index n = b.rows, whole = b.columns == 1 ? 256 : 32;
  const bool is_full = std::max(a.below, a.above) == View::kAll && !a.row_bend && !a.column_bend;
  if (n <= whole || !is_full) return substitute(call, a, b);
  const Index half = round_up(n / 2, whole / 2);
  std::pair<Index, Index> first = {0, half}, second = {half, n - half}; // A start and a length.
  if (a.below == 0) std::swap(first, second);
  const auto block = [&](const auto& rows, const auto& columns) {
    return a.block(rows.first, columns.first, rows.second, columns.second);
  };
  const View known = b.block(first.first, 0, first.second, b.columns);
  const View rest = b.block(second.first, 0, second.second, b.columns);
  solve(call, block(first, first), known);
  (b.columns == 1 && !b.is_transposed ? multiply_vector
                                      : multiply)(call, {-1, block(second, first), known, 1, rest});
  solve(call, block(second, second), rest);
}

} // namespace cuport::blas

CUPORT_BLAS_DEFINE(CUPORT_BLAS_TRIANGULAR)
CUPORT_EACH_TYPE(CUPORT_BLAS_PACKING, CUPORT_BLAS_ENTRY, CUPORT_PARAMETER)
