#ifndef __NV_CL_C_VERSION
#pragma clang fp contract(fast)
#endif

enum { kTile = 32 };
// A block has this many rows of threads.
enum { kStep = 8 };

// Moves the same bytes with the same blocks, and turns nothing.
__kernel void copy_matrix(int rows, int columns, __global const float* in, __global float* out) {
  const int column = (uint)get_group_id(0) * kTile + (uint)get_local_id(0);
  float values[kTile / kStep];
  #pragma unroll
  for (int i = 0; i < kTile / kStep; ++i) {
    const int row = (uint)get_group_id(1) * kTile + (uint)get_local_id(1) + i * kStep;
    values[i] = row < rows && column < columns ? in[row * columns + column] : 0.0f;
  }
  #pragma unroll
  for (int i = 0; i < kTile / kStep; ++i) {
    const int row = (uint)get_group_id(1) * kTile + (uint)get_local_id(1) + i * kStep;
    if (row < rows && column < columns) out[row * columns + column] = values[i];
  }
}

// Neighbouring threads load from one row, and store to as many rows as there are threads.
__kernel void transpose_naive(int rows, int columns, __global const float* in,
    __global float* out) {
  const int column = (uint)get_group_id(0) * kTile + (uint)get_local_id(0);
  #pragma unroll
  for (int i = 0; i < kTile; i += kStep) {
    const int row = (uint)get_group_id(1) * kTile + (uint)get_local_id(1) + i;
    if (row < rows && column < columns) out[column * rows + row] = in[row * columns + column];
  }
}

// A tile turns in shared memory, so that loads and stores both run along rows. Without a column of
// padding, each of the tile's columns lies in a single bank.
__kernel void transpose_tiled_1(int rows, int columns, __global const float* in,
    __global float* out) {
  __local float tile[kTile][kTile + 1] __attribute__((aligned(16)));
  const int x = get_local_id(0);
  const int first_row = (uint)get_group_id(1) * kTile;
  const int first_column = (uint)get_group_id(0) * kTile;

  #pragma unroll
  for (int i = 0; i < kTile; i += kStep) {
    const int y = (uint)get_local_id(1) + i;
    if (first_row + y < rows && first_column + x < columns) {
      tile[y][x] = in[(first_row + y) * columns + first_column + x];
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  #pragma unroll
  for (int i = 0; i < kTile; i += kStep) {
    const int y = (uint)get_local_id(1) + i;
    if (first_column + y < columns && first_row + x < rows) {
      out[(first_column + y) * rows + first_row + x] = tile[x][y];
    }
  }
}

// A tile turns in shared memory, so that loads and stores both run along rows. Without a column of
// padding, each of the tile's columns lies in a single bank.
__kernel void transpose_tiled_0(int rows, int columns, __global const float* in,
    __global float* out) {
  __local float tile[kTile][kTile + 0] __attribute__((aligned(16)));
  const int x = get_local_id(0);
  const int first_row = (uint)get_group_id(1) * kTile;
  const int first_column = (uint)get_group_id(0) * kTile;

  #pragma unroll
  for (int i = 0; i < kTile; i += kStep) {
    const int y = (uint)get_local_id(1) + i;
    if (first_row + y < rows && first_column + x < columns) {
      tile[y][x] = in[(first_row + y) * columns + first_column + x];
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  #pragma unroll
  for (int i = 0; i < kTile; i += kStep) {
    const int y = (uint)get_local_id(1) + i;
    if (first_column + y < columns && first_row + x < rows) {
      out[(first_column + y) * rows + first_row + x] = tile[x][y];
    }
  }
}
