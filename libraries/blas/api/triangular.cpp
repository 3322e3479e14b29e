// Levels 2 and 3: products with a triangular matrix, and solutions of triangular systems.
//
// CLBlast's in-place routines copy their operand's buffer from its very start, and the solvers
// write all of that back, over whatever else lives there. So they get a copy of the operand.
#include "libraries/blas/api/entry.h"
#include "libraries/blas/api/to_clblast.h"
#include "libraries/blas/embedded.h"

namespace cuport::blas {
namespace {

// The options that every routine here takes, checked.
struct Triangle {
  cublasFillMode_t fill;
  cublasOperation_t op;
  cublasDiagType_t diag;

  auto for_clblast() const {
    return std::tuple(triangle_of(fill), transpose_of(is_transposed(op)), diagonal_of(diag));
  }
};

// Whether there is work to do.
bool check_vector_call(const Triangle& triangle, int n, int k, int incx) {
  triangle.for_clblast();
  expect_sizes(n, k);
  expect_increments(incx);
  return n > 0;
}

template <class T, class Work>
void on_copy(Call& call, const View& from, const View& to, const Work& work) {
  const View copy = compact<T>(call, from);
  work(copy);
  assign<T>(call.queue(), copy, to);
}

template <class T>
void trmv(Call& call, cublasFillMode_t fill, cublasOperation_t op, cublasDiagType_t diag, int n,
          const T* a, int lda, T* x, int incx) {
  const Triangle triangle = {fill, op, diag};
  expect_ld(lda, n);
  if (!check_vector_call(triangle, n, 0, incx)) return;
  const View vector = call.vector(x, n, incx), matrix = call.matrix(a, n, n, lda);
  on_copy<T>(call, vector, vector, [&](const View& copy) {
    CUPORT_CLBLAST(T, trmv)(call, kColumns, triangle.for_clblast(), n, as_matrix(matrix),
                            as_vector(copy));
  });
}

template <class T>
void tbmv(Call& call, cublasFillMode_t fill, cublasOperation_t op, cublasDiagType_t diag, int n,
          int k, const T* a, int lda, T* x, int incx) {
  const Triangle triangle = {fill, op, diag};
  expect_ld(lda, k + Index{1});
  if (!check_vector_call(triangle, n, k, incx)) return;
  const View vector = call.vector(x, n, incx), band = call.matrix(a, k + 1, n, lda);
  on_copy<T>(call, vector, vector, [&](const View& copy) {
    CUPORT_CLBLAST(T, tbmv)(call, kColumns, triangle.for_clblast(), n, k, as_matrix(band),
                            as_vector(copy));
  });
}

template <class T>
void tpmv(Call& call, cublasFillMode_t fill, cublasOperation_t op, cublasDiagType_t diag, int n,
          const T* a, T* x, int incx) {
  const Triangle triangle = {fill, op, diag};
  if (!check_vector_call(triangle, n, 0, incx)) return;
  const View vector = call.vector(x, n, incx), matrix = call.packed(a, n);
  on_copy<T>(call, vector, vector, [&](const View& copy) {
    CUPORT_CLBLAST(T, tpmv)(call, kColumns, triangle.for_clblast(), n, as_packed(matrix),
                            as_vector(copy));
  });
}

// As kernels/substitute.cl numbers them.
enum class Storage : cl_int { Full, Banded, Packed };

template <class T>
void substitute(Queue& queue, const Triangle& triangle, Storage storage, const View& a,
                const View& x) {
  const struct {
    cl_long offset;
    Storage storage;
    cl_int n, k, ld, upper, transposed, unit;
  } given = {a.offset,
             storage,
             x.rows,
             a.rows - 1,
             static_cast<cl_int>(a.column_step),
             is_upper(triangle.fill),
             is_transposed(triangle.op),
             is_unit(triangle.diag)};
  queue.launch(queue.kernel(typed_program<T>(queue, embedded::kSubstitute), "substitute"), 1,
               group_size_on(queue), a.memory, given, x.memory, x.offset, x.row_step);
}

template <class T>
void trsv(Call& call, cublasFillMode_t fill, cublasOperation_t op, cublasDiagType_t diag, int n,
          const T* a, int lda, T* x, int incx) {
  const Triangle triangle = {fill, op, diag};
  expect_ld(lda, n);
  if (!check_vector_call(triangle, n, 0, incx)) return;
  substitute<T>(call.queue(), triangle, Storage::Full, call.matrix(a, n, n, lda),
                call.vector(x, n, incx));
}

template <class T>
void tbsv(Call& call, cublasFillMode_t fill, cublasOperation_t op, cublasDiagType_t diag, int n,
          int k, const T* a, int lda, T* x, int incx) {
  const Triangle triangle = {fill, op, diag};
  expect_ld(lda, k + Index{1});
  if (!check_vector_call(triangle, n, k, incx)) return;
  substitute<T>(call.queue(), triangle, Storage::Banded, call.matrix(a, k + 1, n, lda),
                call.vector(x, n, incx));
}

template <class T>
void tpsv(Call& call, cublasFillMode_t fill, cublasOperation_t op, cublasDiagType_t diag, int n,
          const T* a, T* x, int incx) {
  const Triangle triangle = {fill, op, diag};
  if (!check_vector_call(triangle, n, 0, incx)) return;
  substitute<T>(call.queue(), triangle, Storage::Packed, call.packed(a, n),
                call.vector(x, n, incx));
}

// Whether there is work to do.
bool check_matrix_call(cublasSideMode_t side, const Triangle& triangle, int m, int n, int lda,
                       int ldb) {
  triangle.for_clblast();
  expect_sizes(m, n);
  expect_ld(lda, is_left(side) ? m : n);
  expect_ld(ldb, m);
  return m > 0 && n > 0;
}

template <class T>
void trmm(Call& call, cublasSideMode_t side, cublasFillMode_t fill, cublasOperation_t op,
          cublasDiagType_t diag, int m, int n, const T* alpha, const T* a, int lda, const T* b,
          int ldb, T* c, int ldc) {
  const Triangle triangle = {fill, op, diag};
  expect_ld(ldc, m);
  if (!check_matrix_call(side, triangle, m, n, lda, ldb)) return;
  const T factor = call.load(alpha);
  const View result = call.matrix(c, m, n, ldc);
  if (factor == 0) return scale(call.queue(), factor, result);
  const int order = is_left(side) ? m : n;
  const View matrix = call.matrix(a, order, order, lda);
  on_copy<T>(call, call.matrix(b, m, n, ldb), result, [&](const View& copy) {
    CUPORT_CLBLAST(T, trmm)(call, kColumns, side_of(side), triangle.for_clblast(), m, n, factor,
                            as_matrix(matrix), as_matrix(copy));
  });
}

template <class T>
void solve(Call& call, cublasSideMode_t side, const Triangle& triangle, T factor, const T* a,
           int lda, const View& b) {
  if (factor == 0) return scale(call.queue(), factor, b);
  const int order = is_left(side) ? b.rows : b.columns;
  const View matrix = call.matrix(a, order, order, lda);
  on_copy<T>(call, b, b, [&](const View& copy) {
    CUPORT_CLBLAST(T, trsm)(call, kColumns, side_of(side), triangle.for_clblast(), b.rows,
                            b.columns, factor, as_matrix(matrix), as_matrix(copy));
  });
}

template <class T>
void trsm(Call& call, cublasSideMode_t side, cublasFillMode_t fill, cublasOperation_t op,
          cublasDiagType_t diag, int m, int n, const T* alpha, const T* a, int lda, T* b, int ldb) {
  const Triangle triangle = {fill, op, diag};
  if (!check_matrix_call(side, triangle, m, n, lda, ldb)) return;
  const T factor = call.load(alpha);
  solve(call, side, triangle, factor, a, lda, call.matrix(b, m, n, ldb));
}

template <class T>
void trsm(Call& call, cublasSideMode_t side, cublasFillMode_t fill, cublasOperation_t op,
          cublasDiagType_t diag, int m, int n, const T* alpha, const T* const* a, int lda,
          T* const* b, int ldb, int count) {
  const Triangle triangle = {fill, op, diag};
  expect_sizes(count);
  if (!check_matrix_call(side, triangle, m, n, lda, ldb) || count == 0) return;
  const T factor = call.load(alpha);
  const std::vector<const T*> matrices = call.pointers(a, count);
  const std::vector<T*> sides = call.pointers(b, count);
  for (int i = 0; i < count; ++i)
    solve(call, side, triangle, factor, matrices[i], lda, call.matrix(sides[i], m, n, ldb));
}

} // namespace
} // namespace cuport::blas

CUPORT_BLAS_DEFINE(CUPORT_BLAS_TRIANGULAR)
