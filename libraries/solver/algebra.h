// Products and triangular solves on parts of matrices, which every factorisation is made of.
#pragma once

#include "libraries/common/work.h"
#include "libraries/solver/kernels/kernels.h"

#include <cublasLt.h>

namespace cuport::solver {

using namespace libraries;

struct Matrix {
  void* start = nullptr;
  cudaDataType type = CUDA_R_32F;
  int rows = 0, columns = 0;
  Access access = {1, 0, 0};

  template <class T> T* as() const { return static_cast<T*>(start); }
  bool is_empty() const { return rows == 0 || columns == 0; }

  Matrix part(int row, int column, int part_rows, int part_columns) const;
  Matrix from(int row, int column) const { return part(row, column, rows - row, columns - column); }
  Matrix top(int count) const { return part(0, 0, count, columns); }
  Matrix left(int count) const { return part(0, 0, rows, count); }
  Matrix transposed() const;
  Matrix conjugated(bool wanted = true) const;
  Matrix adjoint() const { return transposed().conjugated(); }
};

struct Triangle {
  Matrix matrix;
  bool is_upper = false, is_unit = false;
  Matrix factors; // If it has rows, a column that takes the place of the diagonal's reciprocals.
};

// Where a recursion splits `size`, which is more than `leaf`: about the middle, at whole leaves.
int middle_of(int size, int leaf);

class Algebra : public Work {
public:
  Algebra(Session& session, cublasLtHandle_t blas, const char* routine, Mode mode)
      : Work(session, routine, mode), blas_(blas) {}

  Matrix new_matrix(cudaDataType type, int rows, int columns); // In scratch memory.
  // Stores A B in C, or subtracts it. For a triangle, C has at least as many rows as columns.
  void product(const Matrix& a, const Matrix& b, const Matrix& c, Store store);
  // B = inverse(A) B
  void solve(const Triangle& a, const Matrix& b);
  // `from` may have no memory, for the identity.
  void copy_unit_lower(const Matrix& from, const Matrix& to);

private:
  void product_by_blas(const Matrix& a, const Matrix& b, const Matrix& c, Store store);
  void product_by_tiles(const Matrix& a, const Matrix& b, const Matrix& c, Store store);

  cublasLtHandle_t blas_;
};

} // namespace cuport::solver
