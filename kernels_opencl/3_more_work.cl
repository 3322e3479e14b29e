#ifndef __NV_CL_C_VERSION
#pragma clang fp contract(fast)
#endif

// PoCL loses a __local variable whose address its optimiser has copied into a static function.
#ifdef POCL_DEVICE_ADDRESS_BITS
#define static
#endif

enum { kWorkSide = 32 };
// For each thread.
enum { kWorkRows = 8 };

// Zero outside the matrix, which adds nothing to a sum.
static float load(__global const float* matrix, int rows, int columns, int row, int column) {
  return row < rows && column < columns ? matrix[row * columns + column] : 0.0f;
}

static void store(__global float* matrix, int rows, int columns, int row, int column, float value) {
  if (row < rows && column < columns) matrix[row * columns + column] = value;
}

// Rung 3. Each thread computes a short column of C, and uses every value of B for all of it.
__kernel void sgemm_more_work(int m, int n, int k, __global const float* a, __global const float* b,
    __global float* c) {
  __local float a_tile[kWorkSide][kWorkSide] __attribute__((aligned(16)));
  __local float b_tile[kWorkSide][kWorkSide] __attribute__((aligned(16)));
  const int x = get_local_id(0);
  const int y = (uint)get_local_id(1) * kWorkRows;
  const int row = (uint)get_group_id(1) * kWorkSide + y;
  const int column = (uint)get_group_id(0) * kWorkSide + x;

  float sums[kWorkRows] = {0};
  for (int start = 0; start < k; start += kWorkSide) {
    #pragma unroll
    for (int r = 0; r < kWorkRows; ++r) {
      a_tile[y + r][x] = load(a, m, k, row + r, start + x);
      b_tile[y + r][x] = load(b, k, n, start + y + r, column);
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    #pragma unroll
    for (int i = 0; i < kWorkSide; ++i) {
      const float b_value = b_tile[i][x];
      #pragma unroll
      for (int r = 0; r < kWorkRows; ++r) {
        sums[r] += a_tile[y + r][i] * b_value;
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  }
  #pragma unroll
  for (int r = 0; r < kWorkRows; ++r) {
    store(c, m, n, row + r, column, sums[r]);
  }
}
