#include "libraries/solver/algebra.h"

#include <algorithm>
#include <optional>

namespace cuport::solver {
namespace {

static_assert(kThreads == Work::kBlock);

constexpr int kLeastForBlas = 128;  // In each dimension.
constexpr int kLargestSquare = 512; // That is computed whole for the sake of one triangle.

bool is_real(const Matrix& matrix) {
  return matrix.type == CUDA_R_32F || matrix.type == CUDA_R_64F;
}

// With its rows, and perhaps its columns, in reverse order.
Matrix reversed(Matrix matrix, bool columns_too) {
  matrix.start = matrix.from(matrix.rows - 1, columns_too ? matrix.columns - 1 : 0).start;
  matrix.access.row = -matrix.access.row;
  if (columns_too) matrix.access.column = -matrix.access.column;
  return matrix;
}

Triangle part_of(Triangle whole, int first, int size) {
  whole.matrix = whole.matrix.part(first, first, size, size);
  if (whole.factors.rows != 0) whole.factors = whole.factors.part(first, 0, size, 1);
  return whole;
}

} // namespace

Matrix Matrix::part(int row, int column, int part_rows, int part_columns) const {
  Matrix result = {nullptr, type, part_rows, part_columns, access};
  with_number(type, [&]<class T>(T) {
    if (start) result.start = as<T>() + row * access.row + column * access.column;
  });
  return result;
}

Matrix Matrix::transposed() const {
  return {start, type, columns, rows, {access.column, access.row, access.conjugates}};
}

Matrix Matrix::conjugated(bool wanted) const {
  return {start, type, rows, columns, {access.row, access.column, access.conjugates ^ wanted}};
}

int middle_of(int size, int leaf) { return static_cast<int>(divided_up(size, 2L * leaf) * leaf); }

Matrix Algebra::new_matrix(cudaDataType type, int rows, int columns) {
  Matrix matrix = {nullptr, type, rows, columns, {1, rows, 0}};
  with_number(type, [&]<class T>(T) { matrix.start = scratch<T>(long{rows} * columns); });
  return matrix;
}

void Algebra::product_by_blas(const Matrix& a, const Matrix& b, const Matrix& c, Store store) {
  if (c.access.row != 1)
    return product_by_blas(b.transposed(), a.transposed(), c.transposed(), store);
  cublasLtMatmulDescOpaque_t operation;
  cublasLtMatmulDescInit(&operation, c.type == CUDA_R_32F ? CUBLAS_COMPUTE_32F : CUBLAS_COMPUTE_64F,
                         c.type);
  const auto layout_of = [&](const Matrix& x, std::optional<cublasLtMatmulDescAttributes_t> flag) {
    const cublasOperation_t op = x.access.row == 1 ? CUBLAS_OP_N : CUBLAS_OP_T;
    if (flag) cublasLtMatmulDescSetAttribute(&operation, *flag, &op, sizeof op);
    const Matrix stored = op == CUBLAS_OP_N ? x : x.transposed();
    cublasLtMatrixLayoutOpaque_t layout;
    cublasLtMatrixLayoutInit(&layout, x.type, stored.rows, stored.columns, stored.access.column);
    return layout;
  };
  auto of_a = layout_of(a, CUBLASLT_MATMUL_DESC_TRANSA),
       of_b = layout_of(b, CUBLASLT_MATMUL_DESC_TRANSB), of_c = layout_of(c, {});
  const auto multiply = [&]<class T>(T) {
    const T alpha = store == Store::Sum ? 1 : -1, beta = store == Store::Sum ? 0 : 1;
    return cublasLtMatmul(blas_, &operation, &alpha, a.start, &of_a, b.start, &of_b, &beta, c.start,
                          &of_c, c.start, &of_c, nullptr, nullptr, 0, session().stream);
  };
  // Checking an algorithm builds its kernels.
  const cublasLtMatmulAlgo_t algorithm = {};
  cublasLtMatmulHeuristicResult_t result;
  const cublasStatus_t status = is_rehearsal()
                                    ? cublasLtMatmulAlgoCheck(blas_, &operation, &of_a, &of_b,
                                                              &of_c, &of_c, &algorithm, &result)
                                : c.type == CUDA_R_32F ? multiply(0.0F)
                                                       : multiply(0.0);
  if (status != CUBLAS_STATUS_SUCCESS)
    check_cuda(status == CUBLAS_STATUS_ALLOC_FAILED ? cudaErrorMemoryAllocation : cudaErrorUnknown);
}

void Algebra::product_by_tiles(const Matrix& a, const Matrix& b, const Matrix& c, Store store) {
  const Round round(*this);
  const long tiles = divided_up(c.rows, kTile) * divided_up(c.columns, kTile);
  // A few tiles of long sums would leave most of the device idle.
  const int slabs = static_cast<int>(
      std::clamp(2L * session().processors / tiles, 1L, divided_up(a.columns, 2L * kTile)));
  with_number(c.type, [&]<class T>(T) {
    const long slab = long{c.rows} * c.columns;
    T* const sums = slabs == 1 ? c.as<T>() : scratch<T>(slabs * slab);
    launch(multiply<T>, dim3(tiles, slabs), kThreads, a.as<T>(), a.access, b.as<T>(), b.access,
           sums, slabs == 1 ? c.access : Access{1, c.rows, 0}, c.rows, c.columns, a.columns,
           static_cast<int>(divided_up(a.columns, slabs)), slab, slabs == 1 ? store : Store::Sum);
    if (slabs > 1)
      launch_each(add_slabs<T>, slab, sums, slabs, c.as<T>(), c.access, c.rows, c.columns, store);
  });
}

void Algebra::product(const Matrix& a, const Matrix& b, const Matrix& c, Store store) {
  if (c.is_empty()) return;
  const int least = std::min({c.rows, c.columns, a.columns});
  if (!is_real(c) || least < kLeastForBlas) return product_by_tiles(a, b, c, store);
  if (store != Store::SubtractBelowDiagonal) return product_by_blas(a, b, c, store);
  const int side = c.columns;
  if (side > kLargestSquare) {
    const int half = middle_of(side, kTile);
    product(a, b.left(half), c.left(half), store);
    return product(a.from(half, 0), b.from(0, half), c.from(half, half), store);
  }
  // cuBLAS would write above the diagonal too, so the top rows go through scratch memory.
  const Round round(*this);
  const int rows = c.rows <= 2 * kLargestSquare ? c.rows : side;
  const Matrix top = new_matrix(c.type, rows, side);
  product_by_blas(a.top(rows), b, top, Store::Sum);
  with_number(c.type, [&]<class T>(T) {
    launch_each(add_slabs<T>, long{rows} * side, top.as<T>(), 1, c.as<T>(), c.access, rows, side,
                store);
  });
  product(a.from(rows, 0), b, c.from(rows, 0), Store::Subtract);
}

void Algebra::solve(const Triangle& a, const Matrix& b) {
  if (b.is_empty()) return;
  const int size = b.rows;
  if (size <= kTriangle) {
    // Read backwards, an upper triangle is a lower one.
    const Matrix lower = a.is_upper ? reversed(a.matrix, true) : a.matrix;
    const Matrix factors = a.is_upper ? reversed(a.factors, false) : a.factors;
    const Matrix x = a.is_upper ? reversed(b, false) : b;
    return with_number(b.type, [&]<class T>(T) {
      launch(substitute<T>, divided_up(x.columns, kStrip), divided_up(size, 32) * 32, lower.as<T>(),
             lower.access, size, a.is_unit, factors.as<T>(), factors.access, x.as<T>(), x.access,
             x.columns);
    });
  }
  const int half = middle_of(size, kTriangle);
  const int first = a.is_upper ? half : 0, second = a.is_upper ? 0 : half;
  const int first_size = a.is_upper ? size - half : half, second_size = size - first_size;
  const Matrix solved = b.from(first, 0).top(first_size), rest = b.from(second, 0).top(second_size);
  solve(part_of(a, first, first_size), solved);
  product(a.matrix.part(second, first, second_size, first_size), solved, rest, Store::Subtract);
  solve(part_of(a, second, second_size), rest);
}

void Algebra::copy_unit_lower(const Matrix& from, const Matrix& to) {
  with_number(to.type, [&]<class T>(T) {
    launch_each(unit_lower<T>, long{to.rows} * to.columns, from.as<T>(), from.access, to.as<T>(),
                to.access.column, to.rows, to.columns);
  });
}

} // namespace cuport::solver
