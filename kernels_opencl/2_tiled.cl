#ifndef __NV_CL_C_VERSION
#pragma clang fp contract(fast)
#endif

// PoCL loses a __local variable whose address its optimiser has copied into a static function.
#ifdef POCL_DEVICE_ADDRESS_BITS
#define static
#endif

enum { kTiledSide = 32 };

// Zero outside the matrix, which adds nothing to a sum.
static float load(__global const float* matrix, int rows, int columns, int row, int column) {
  return row < rows && column < columns ? matrix[row * columns + column] : 0.0f;
}

static void store(__global float* matrix, int rows, int columns, int row, int column, float value) {
  if (row < rows && column < columns) matrix[row * columns + column] = value;
}

// Rung 2. A block stages square tiles of A and B in shared memory, so that each value it loads
// serves a whole row or column of its threads.
__kernel void sgemm_tiled(int m, int n, int k, __global const float* a, __global const float* b,
    __global float* c) {
  __local float a_tile[kTiledSide][kTiledSide] __attribute__((aligned(16)));
  __local float b_tile[kTiledSide][kTiledSide] __attribute__((aligned(16)));
  const int x = get_local_id(0);
  const int y = get_local_id(1);
  const int row = (uint)get_group_id(1) * kTiledSide + y;
  const int column = (uint)get_group_id(0) * kTiledSide + x;

  float sum = 0.0f;
  for (int start = 0; start < k; start += kTiledSide) {
    a_tile[y][x] = load(a, m, k, row, start + x);
    b_tile[y][x] = load(b, k, n, start + y, column);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    #pragma unroll
    for (int i = 0; i < kTiledSide; ++i) {
      sum += a_tile[y][i] * b_tile[i][x];
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  }
  store(c, m, n, row, column, sum);
}
