#ifndef __NV_CL_C_VERSION
#pragma clang fp contract(fast)
#endif

void keep_shared(volatile __local const void* variable);

// PoCL loses a __local variable whose address its optimiser has copied into a static function.
#ifdef POCL_DEVICE_ADDRESS_BITS
#define static
#endif

enum { kSide = 128 };
enum { kEach = 8 };
enum { kAcross = kSide / kEach };
// A's tile is kept transposed. The padding spreads its stores over the banks, and leaves its rows
// aligned for wide loads.
enum { kPaddedSide = kSide + 4 };
enum { kThreads = kAcross * kAcross };

static void store_down(__local float (*tile)[132], int row, int column, float4 values) {
  tile[row][column] = values.x;
  tile[row + 1][column] = values.y;
  tile[row + 2][column] = values.z;
  tile[row + 3][column] = values.w;
}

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

// With wide loads a thread owns two runs of four in each direction, half a tile apart, so that
// neighbouring threads read neighbouring float4s.
static int wide_offset(int thread, int element) {
  return element / 4 * (kSide / 2) + 4 * thread + element % 4;
}

static void load_runs(float* values, __local const float* tile_row, int thread) {
  #pragma unroll
  for (int i = 0; i < kEach; i += 4) {
    const float4 run = *(__local const float4*)(tile_row + wide_offset(thread, i));
    values[i] = run.x;
    values[i + 1] = run.y;
    values[i + 2] = run.z;
    values[i + 3] = run.w;
  }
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

static void multiply_tiles_16(float (*sums)[8], __local const float (*a_tile)[132],
    __local const float (*b_tile)[128]) {
  #pragma unroll
  for (int i = 0; i < 16; ++i) {
    float a_values[kEach] = {0};
    float b_values[kEach] = {0};
    load_runs(a_values, a_tile[i], (uint)get_local_id(0) / kAcross);
    load_runs(b_values, b_tile[i], (uint)get_local_id(0) % kAcross);
    add_outer_product(sums, a_values, b_values);
  }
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

static void store_runs(__global float* c, int m, int n, const float (*sums)[8]) {
  #pragma unroll
  for (int r = 0; r < kEach; ++r) {
    const int row = (uint)get_group_id(1) * kSide + wide_offset((uint)get_local_id(0) / kAcross, r);
    #pragma unroll
    for (int s = 0; s < kEach; s += 4) {
      const int column = (uint)get_group_id(0) * kSide +
          wide_offset((uint)get_local_id(0) % kAcross, s);
      store4(c, m, n, row, column, (float4)(sums[r][s], sums[r][s + 1], sums[r][s + 2],
          sums[r][s + 3]));
    }
  }
}

// Rung 7. Register blocking as in rung 6, fed by float4 loads from global and shared memory.
__kernel void sgemm_wide_blocked(int m, int n, int k, __global const float* a,
    __global const float* b, __global float* c) {
  const int kDepth = 16;
  __local float a_tile[16][kPaddedSide] __attribute__((aligned(16)));
  __local float b_tile[16][kSide] __attribute__((aligned(16)));
  const int first_row = (uint)get_group_id(1) * kSide;
  const int first_column = (uint)get_group_id(0) * kSide;

  float sums[kEach][kEach] = {0};
  keep_shared(&a_tile);
  keep_shared(&b_tile);
  for (int start = 0; start < k; start += kDepth) {
    #pragma unroll
    for (int step = 0; step < kDepth * kSide; step += 4 * kThreads) {
      const uint i = step + 4 * (uint)get_local_id(0);
      store_down(a_tile, i % kDepth, i / kDepth, load4(a, m, k, first_row + i / kDepth,
          start + i % kDepth));
      *(__local float4*)&b_tile[i / kSide][i % kSide] = load4(b, k, n, start + i / kSide,
          first_column + i % kSide);
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    multiply_tiles_16(sums, (__local const float (*)[132])a_tile,
        (__local const float (*)[128])b_tile);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  }
  store_runs(c, m, n, (const float (*)[8])sums);
}

// Support code: what CUDA has and OpenCL lacks, and remedies for the faults of drivers.

// Unless its address escapes, CPU drivers may optimise a __local variable as if it were private.
void keep_shared(volatile __local const void* variable) {
#if !defined(CUPORT_NVIDIA) && !defined(CUPORT_AMD)
  volatile ulong escaped = (ulong)variable;
#endif
}
