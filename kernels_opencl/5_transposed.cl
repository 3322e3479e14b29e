#ifndef __NV_CL_C_VERSION
#pragma clang fp contract(fast)
#endif

// PoCL loses a __local variable whose address its optimiser has copied into a static function.
#ifdef POCL_DEVICE_ADDRESS_BITS
#define static
#endif

enum { kFlipSide = 32 };
enum { kFlipStep = 8 };
enum { kOblongSide = 64 };
enum { kOblongDepth = 32 };
// For each thread.
enum { kOblongRows = 16 };
enum { kOblongThreads = kOblongSide * kOblongSide / kOblongRows };

// Zero outside the matrix, which adds nothing to a sum.
static float load(__global const float* matrix, int rows, int columns, int row, int column) {
  return row < rows && column < columns ? matrix[row * columns + column] : 0.0f;
}

static void store(__global float* matrix, int rows, int columns, int row, int column, float value) {
  if (row < rows && column < columns) matrix[row * columns + column] = value;
}

// Turns a tile in shared memory, so that both the loads and the stores run along rows.
__kernel void transpose(int rows, int columns, __global const float* in, __global float* out) {
  __local float tile[kFlipSide][kFlipSide + 1] __attribute__((aligned(16)));
  const int x = get_local_id(0);
  const int first_row = (uint)get_group_id(1) * kFlipSide;
  const int first_column = (uint)get_group_id(0) * kFlipSide;

  for (int y = get_local_id(1); y < kFlipSide; y += kFlipStep) {
    tile[y][x] = load(in, rows, columns, first_row + y, first_column + x);
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  for (int y = get_local_id(1); y < kFlipSide; y += kFlipStep) {
    store(out, columns, rows, first_column + y, first_row + x, tile[x][y]);
  }
}

// Rung 5. With B transposed, both inputs run along k and load alike, so a tile can be larger than
// it is deep. One column of padding puts the rows of B's tile in different banks.
__kernel void sgemm_transposed(int m, int n, int k, __global const float* a,
    __global const float* b_transposed, __global float* c) {
  __local float a_tile[kOblongSide][kOblongDepth] __attribute__((aligned(16)));
  __local float b_tile[kOblongSide][kOblongDepth + 1] __attribute__((aligned(16)));
  const int x = (uint)get_local_id(0) % kOblongSide;
  const int y = (uint)get_local_id(0) / kOblongSide * kOblongRows;
  const int load_x = (uint)get_local_id(0) % kOblongDepth;
  const int load_y = (uint)get_local_id(0) / kOblongDepth;
  const int first_row = (uint)get_group_id(1) * kOblongSide;
  const int first_column = (uint)get_group_id(0) * kOblongSide;

  float sums[kOblongRows] = {0};
  for (int start = 0; start < k; start += kOblongDepth) {
    #pragma unroll
    for (int step = 0; step < kOblongSide; step += kOblongThreads / kOblongDepth) {
      const int line = load_y + step;
      a_tile[line][load_x] = load(a, m, k, first_row + line, start + load_x);
      b_tile[line][load_x] = load(b_transposed, n, k, first_column + line, start + load_x);
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    #pragma unroll
    for (int i = 0; i < kOblongDepth; ++i) {
      const float b_value = b_tile[x][i];
      #pragma unroll
      for (int r = 0; r < kOblongRows; ++r) {
        sums[r] += a_tile[y + r][i] * b_value;
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  }
  #pragma unroll
  for (int r = 0; r < kOblongRows; ++r) {
    store(c, m, n, first_row + y + r, first_column + x, sums[r]);
  }
}
