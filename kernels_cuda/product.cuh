// The problem that every rung solves, C = A B, and the loads and stores that keep a tile inside a
// matrix of any size. Matrices are row-major and start at an address that cudaMalloc returned.
#pragma once

struct Product {
  int m, n, k;
  const float* a; // m rows of k
  const float* b; // k rows of n
  float* c;       // m rows of n
  float* scratch; // As large as b.
};

inline dim3 grid_over(int rows, int columns, int tile_rows, int tile_columns) {
  return dim3((columns + tile_columns - 1) / tile_columns, (rows + tile_rows - 1) / tile_rows);
}

// Zero outside the matrix, which adds nothing to a sum.
__device__ inline float load(const float* matrix, int rows, int columns, int row, int column) {
  return row < rows && column < columns ? matrix[row * columns + column] : 0.0f;
}

__device__ inline void store(float* matrix, int rows, int columns, int row, int column,
                             float value) {
  if (row < rows && column < columns) matrix[row * columns + column] = value;
}

// Four neighbours, from a column that is a multiple of 4. They are aligned for one wide load only
// if the length of a row is such a multiple too.
__device__ inline float4 load4(const float* matrix, int rows, int columns, int row, int column) {
  if (columns % 4 == 0 && row < rows && column < columns)
    return *reinterpret_cast<const float4*>(matrix + row * columns + column);
  return make_float4(
      load(matrix, rows, columns, row, column), load(matrix, rows, columns, row, column + 1),
      load(matrix, rows, columns, row, column + 2), load(matrix, rows, columns, row, column + 3));
}

__device__ inline void store4(float* matrix, int rows, int columns, int row, int column,
                              float4 values) {
  if (columns % 4 == 0 && row < rows && column < columns) {
    *reinterpret_cast<float4*>(matrix + row * columns + column) = values;
    return;
  }
  store(matrix, rows, columns, row, column, values.x);
  store(matrix, rows, columns, row, column + 1, values.y);
  store(matrix, rows, columns, row, column + 2, values.z);
  store(matrix, rows, columns, row, column + 3, values.w);
}
