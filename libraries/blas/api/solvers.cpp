// The batched LU and QR factorisations, and what is solved with them.
#include "libraries/blas/api/elementwise.h"
#include "libraries/blas/api/entry.h"
#include "libraries/blas/api/tables.h"
#include "libraries/blas/api/triangular.h"

#include <bit>

namespace cuport::blas {
namespace {

using Views = std::vector<View>;

void expect_at_least(const char* name, Index value, Index least) {
  if (value < least) throw BadOperand(name);
}

Index least_ld(Index rows) { return std::max<Index>(rows, 1); }

// `each` integers for every member of the batch. Without a pointer they have no memory.
View integers(Call& call, Pointer first, Index each, Index count) {
  return first.address ? call.place(first, vector_of(each, 1, each, count)) : View();
}

cl_kernel kernel_for(Call& call, const View& a, const char* entry) {
  return call.queue().kernel(program_for(call, embedded::kFactor, a.type), entry);
}

// The items that share a column, and those that share the matrix.
std::pair<cl_int, Index> items_for(Call& call, Index rows, Index columns) {
  const auto power = [](Index count) -> Index { return std::bit_ceil<std::uint64_t>(count); };
  const Index lanes = std::min({power(rows), Index{32}, group_size_on(call)});
  return {lanes, std::min(lanes * power(divide_up(columns, 4)), group_size_on(call))};
}

void factor_lu(Call& call, const View& a, const View& pivots) {
  const auto [lanes, size] = items_for(call, a.rows, a.rows);
  launch(call, kernel_for(call, a, "factor_lu"), a.batch, size, a, a.rows, lanes, a, pivots,
         cl_int{pivots.memory != nullptr});
}

void factor_qr(Call& call, const View& a, const View& tau, const View& sides) {
  const auto [lanes, size] = items_for(call, a.rows, a.columns + sides.columns);
  launch(call, kernel_for(call, a, "factor_qr"), a.batch, size, a, a.rows, a.columns, sides.columns,
         lanes, a, tau, sides);
}

void find_zero(Call& call, const View& a, const View& singular) {
  const Index size = std::min<Index>(group_size_on(call), 64);
  if (singular.memory)
    launch(call, kernel_for(call, a, "find_zero"), divide_up(a.batch, size), size, a, a.columns,
           a.batch, a, singular);
}

void solve_lu(Call& call, cublasOperation_t op, const View& lu, const View& pivots, const View& b) {
  const auto permute = [&](cl_int undoes) {
    const Index size = std::min<Index>(group_size_on(call), 64);
    const Domain domain = domain_of(b, 1);
    if (pivots.memory)
      launch(call, kernel_for(call, b, "permute"), divide_up(domain.lines, size), size, b, domain,
             pivots, b, undoes);
  };
  View lower = lu.triangle(false).after(op);
  lower.has_unit_diagonal = true;
  const View upper = lu.triangle(true).after(op);
  if (op == CUBLAS_OP_N) permute(0);
  solve(call, op == CUBLAS_OP_N ? lower : upper, b);
  solve(call, op == CUBLAS_OP_N ? upper : lower, b);
  if (op != CUBLAS_OP_N) permute(1);
}

void invert(Call& call, const View& lu, const View& pivots, const View& inverse,
            const View& singular) {
  View identity = inverse;
  identity.below = identity.above = -1;
  identity.has_unit_diagonal = true;
  assign(call, identity, inverse);
  solve_lu(call, CUBLAS_OP_N, lu, pivots, inverse);
  find_zero(call, lu, singular);
}

// Whether there is work to do.
bool check_square(Call& call, Index n, Index ld, Pointer singular, Index count) {
  expect_sizes(n, count);
  expect_ld(ld, n);
  if (n == 0 || count == 0) return false;
  call.vector(singular, count, 1);
  return true;
}

void getrf(Call& call, Index n, Table a, Index lda, Pointer pivots, Pointer singular, Index count) {
  expect_sizes(n, count);
  expect_ld(lda, n);
  if (n == 0) return;
  for_each_piece(call, count, {{a, matrix_of(n, n, lda)}}, [&](const Views& views, Index first) {
    const View results = integers(call, singular, 1, count).members(first, 1);
    factor_lu(call, views[0], integers(call, pivots, n, count).members(first, 1));
    find_zero(call, views[0], results);
  });
}

void getrs(Call& call, cublasOperation_t op, Index n, Index nrhs, Table a, Index lda,
           Pointer pivots, Table b, Index ldb, int* /*info*/, Index count) {
  if (static_cast<unsigned>(op) > CUBLAS_OP_C) throw BadOperand("op");
  expect_at_least("n", n, 0);
  expect_at_least("nrhs", nrhs, 0);
  expect_at_least("lda", lda, least_ld(n));
  expect_at_least("ldb", ldb, least_ld(n));
  expect_at_least("count", count, 0);
  if (n == 0 || nrhs == 0) return;
  for_each_piece(call, count, {{a, matrix_of(n, n, lda)}, {b, matrix_of(n, nrhs, ldb)}},
                 [&](const Views& views, Index first) {
                   solve_lu(call, op, views[0], integers(call, pivots, n, count).members(first, 1),
                            views[1]);
                 });
}

void getri(Call& call, Index n, Table a, Index lda, Pointer pivots, Table c, Index ldc,
           Pointer singular, Index count) {
  if (!check_square(call, n, std::min(lda, ldc), singular, count)) return;
  for_each_piece(call, count, {{a, matrix_of(n, n, lda)}, {c, matrix_of(n, n, ldc), false}},
                 [&](const Views& views, Index first) {
                   invert(call, views[0], integers(call, pivots, n, count).members(first, 1),
                          views[1], integers(call, singular, 1, count).members(first, 1));
                 });
}

void matinv(Call& call, Index n, Table a, Index lda, Table c, Index ldc, Pointer singular,
            Index count) {
  expect(n <= 32, "the order is above 32; use getrfBatched and getriBatched");
  if (!check_square(call, n, std::min(lda, ldc), singular, count)) return;
  for_each_piece(call, count, {{a, matrix_of(n, n, lda)}, {c, matrix_of(n, n, ldc), false}},
                 [&](const Views& views, Index first) {
                   const View lu = copy_of(call, views[0]);
                   const View pivots = call.temporary(CUDA_R_32I, n, 1, lu.batch);
                   factor_lu(call, lu, pivots);
                   invert(call, lu, pivots, views[1],
                          integers(call, singular, 1, count).members(first, 1));
                 });
}

void geqrf(Call& call, Index m, Index n, Table a, Index lda, Table tau, int* /*info*/,
           Index count) {
  expect_at_least("m", m, 0);
  expect_at_least("n", n, 0);
  expect_at_least("lda", lda, least_ld(m));
  expect_at_least("count", count, 0);
  if (m == 0 || n == 0) return;
  for_each_piece(call, count,
                 {{a, matrix_of(m, n, lda)}, {tau, vector_of(std::min(m, n), 1), false}},
                 [&](const Views& views, Index) {
                   factor_qr(call, views[0], views[1], views[0].block(0, 0, m, 0));
                 });
}

void gels(Call& call, cublasOperation_t op, Index m, Index n, Index nrhs, Table a, Index lda,
          Table c, Index ldc, int* /*info*/, Pointer singular, Index count) {
  if (static_cast<unsigned>(op) > CUBLAS_OP_C) throw BadOperand("op");
  expect_at_least("m", m, 0);
  expect_at_least("n", n, 0);
  expect_at_least("nrhs", nrhs, 0);
  expect_at_least("lda", lda, least_ld(m));
  expect_at_least("ldc", ldc, least_ld(m));
  expect_at_least("count", count, 0);
  supports(op == CUBLAS_OP_N && m >= n,
           "as in cuBLAS, A cannot be transposed, or have fewer rows than columns");
  if (n == 0) return;
  for_each_piece(call, count, {{a, matrix_of(m, n, lda)}, {c, matrix_of(m, nrhs, ldc)}},
                 [&](const Views& views, Index first) {
                   const View results = integers(call, singular, 1, count).members(first, 1);
                   const View r = views[0].block(0, 0, n, n).triangle(true);
                   factor_qr(call, views[0], call.temporary(a.type, n, 1, r.batch), views[1]);
                   solve(call, r, views[1].block(0, 0, n, nrhs));
                   find_zero(call, r, results);
                 });
}

} // namespace
} // namespace cuport::blas

CUPORT_EACH_TYPE(CUPORT_BLAS_SOLVERS, CUPORT_BLAS_ENTRY, CUPORT_PARAMETER)
