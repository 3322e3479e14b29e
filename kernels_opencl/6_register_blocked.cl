#ifndef __NV_CL_C_VERSION
#pragma clang fp contract(fast)
#endif

// PoCL loses a __local variable whose address its optimiser has copied into a static function.
#ifdef POCL_DEVICE_ADDRESS_BITS
#define static
#endif

enum { kEach = 8 };
enum { kSide = 128 };
enum { kAcross = kSide / kEach };

// Zero outside the matrix, which adds nothing to a sum.
static float load(__global const float* matrix, int rows, int columns, int row, int column) {
  return row < rows && column < columns ? matrix[row * columns + column] : 0.0f;
}

// 64 multiply-adds for 16 values loaded.
static void add_outer_product(float (*sums)[8], const float* a_values, const float* b_values) {
  #pragma unroll
  for (int r = 0; r < kEach; ++r) {
    #pragma unroll
    for (int s = 0; s < kEach; ++s) {
      sums[r][s] += a_values[r] * b_values[s];
    }
  }
}

static void store(__global float* matrix, int rows, int columns, int row, int column, float value) {
  if (row < rows && column < columns) matrix[row * columns + column] = value;
}

// Rung 6. Each thread computes a square of C, so the values of both tiles are reused in registers.
__kernel void sgemm_register_blocked(int m, int n, int k, __global const float* a,
    __global const float* b, __global float* c) {
  const int kDepth = kAcross;
  __local float a_tile[16][kSide + 2] __attribute__((aligned(16)));
  __local float b_tile[16][kSide] __attribute__((aligned(16)));
  const int x = (uint)get_local_id(0) % kAcross;
  const int y = (uint)get_local_id(0) / kAcross;
  const int first_row = (uint)get_group_id(1) * kSide;
  const int first_column = (uint)get_group_id(0) * kSide;

  float sums[kEach][kEach] = {0};
  for (int start = 0; start < k; start += kDepth) {
    #pragma unroll
    for (int step = 0; step < kSide; step += kAcross) {
      a_tile[x][y + step] = load(a, m, k, first_row + y + step, start + x);
      b_tile[y][x + step] = load(b, k, n, start + y, first_column + x + step);
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    #pragma unroll
    for (int i = 0; i < kDepth; ++i) {
      float a_values[kEach];
      float b_values[kEach];
      #pragma unroll
      for (int r = 0; r < kEach; ++r) {
        a_values[r] = a_tile[i][y + r * kAcross];
        b_values[r] = b_tile[i][x + r * kAcross];
      }
      add_outer_product(sums, a_values, b_values);
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  }
  #pragma unroll
  for (int r = 0; r < kEach; ++r) {
    #pragma unroll
    for (int s = 0; s < kEach; ++s) {
      store(c, m, n, first_row + y + r * kAcross, first_column + x + s * kAcross, sums[r][s]);
    }
  }
}
