#ifndef __NV_CL_C_VERSION
#pragma clang fp contract(fast)
#endif

// PoCL loses a __local variable whose address its optimiser has copied into a static function.
#ifdef POCL_DEVICE_ADDRESS_BITS
#define static
#endif

enum { kWideSide = 32 };
// For each thread.
enum { kWideRows = 2 };

// Zero outside the matrix, which adds nothing to a sum.
static float load(__global const float* matrix, int rows, int columns, int row, int column) {
  return row < rows && column < columns ? matrix[row * columns + column] : 0.0f;
}

// Four neighbours, from a column that is a multiple of 4. They are aligned for one wide load only
// if the length of a row is such a multiple too.
static float4 load4(__global const float* matrix, int rows, int columns, int row, int column) {
  if (columns % 4 == 0 && row < rows && column < columns) {
    return *(__global const float4*)(matrix + row * columns + column);
  }
  return (float4)(load(matrix, rows, columns, row, column), load(matrix, rows, columns, row,
      column + 1), load(matrix, rows, columns, row, column + 2), load(matrix, rows, columns, row,
      column + 3));
}

static void add_scaled(float4* sum, float scale, float4 values) {
  (*sum).x += scale * values.x;
  (*sum).y += scale * values.y;
  (*sum).z += scale * values.z;
  (*sum).w += scale * values.w;
}

static void store(__global float* matrix, int rows, int columns, int row, int column, float value) {
  if (row < rows && column < columns) matrix[row * columns + column] = value;
}

static void store4(__global float* matrix, int rows, int columns, int row, int column,
    float4 values) {
  if (columns % 4 == 0 && row < rows && column < columns) {
    *(__global float4*)(matrix + row * columns + column) = values;
    return;
  }
  store(matrix, rows, columns, row, column, values.x);
  store(matrix, rows, columns, row, column + 1, values.y);
  store(matrix, rows, columns, row, column + 2, values.z);
  store(matrix, rows, columns, row, column + 3, values.w);
}

// Rung 4. As much work for a thread as in rung 3, but every load and store moves a float4.
__kernel void sgemm_wide(int m, int n, int k, __global const float* a, __global const float* b,
    __global float* c) {
  __local float4 a_tile[kWideSide][kWideSide / 4];
  __local float4 b_tile[kWideSide][kWideSide / 4];
  const int x = get_local_id(0);
  const int y = (uint)get_local_id(1) * kWideRows;
  const int row = (uint)get_group_id(1) * kWideSide + y;
  const int column = (uint)get_group_id(0) * kWideSide + 4 * x;

  float4 sums[kWideRows] = {0};
  for (int start = 0; start < k; start += kWideSide) {
    #pragma unroll
    for (int r = 0; r < kWideRows; ++r) {
      a_tile[y + r][x] = load4(a, m, k, row + r, start + 4 * x);
      b_tile[y + r][x] = load4(b, k, n, start + y + r, column);
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    #pragma unroll
    for (int i = 0; i < kWideSide / 4; ++i) {
      #pragma unroll
      for (int r = 0; r < kWideRows; ++r) {
        const float4 a_values = a_tile[y + r][i];
        add_scaled(&sums[r], a_values.x, b_tile[4 * i][x]);
        add_scaled(&sums[r], a_values.y, b_tile[4 * i + 1][x]);
        add_scaled(&sums[r], a_values.z, b_tile[4 * i + 2][x]);
        add_scaled(&sums[r], a_values.w, b_tile[4 * i + 3][x]);
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  }
  #pragma unroll
  for (int r = 0; r < kWideRows; ++r) {
    store4(c, m, n, row + r, column, sums[r]);
  }
}
