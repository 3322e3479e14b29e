// What the last three rungs share: a block of 16 x 16 threads computes 128 x 128 elements of C, and
// each thread keeps 8 x 8 of them in registers.
#pragma once

#include "product.cuh"

constexpr int kSide = 128;
constexpr int kEach = 8;
constexpr int kAcross = kSide / kEach;
constexpr int kThreads = kAcross * kAcross;
// A's tile is kept transposed. The padding spreads its stores over the banks, and leaves its rows
// aligned for wide loads.
constexpr int kPaddedSide = kSide + 4;

// 64 multiply-adds for 16 values loaded.
__device__ inline void add_outer_product(float sums[kEach][kEach], const float* a_values,
                                         const float* b_values) {
#pragma unroll
  for (int r = 0; r < kEach; ++r) {
#pragma unroll
    for (int s = 0; s < kEach; ++s) sums[r][s] += a_values[r] * b_values[s];
  }
}

// With wide loads a thread owns two runs of four in each direction, half a tile apart, so that
// neighbouring threads read neighbouring float4s.
__device__ inline int wide_offset(int thread, int element) {
  return element / 4 * (kSide / 2) + 4 * thread + element % 4;
}

__device__ inline void load_runs(float* values, const float* tile_row, int thread) {
#pragma unroll
  for (int i = 0; i < kEach; i += 4) {
    const float4 run = *reinterpret_cast<const float4*>(tile_row + wide_offset(thread, i));
    values[i] = run.x;
    values[i + 1] = run.y;
    values[i + 2] = run.z;
    values[i + 3] = run.w;
  }
}

__device__ inline void store_down(float tile[][kPaddedSide], int row, int column, float4 values) {
  tile[row][column] = values.x;
  tile[row + 1][column] = values.y;
  tile[row + 2][column] = values.z;
  tile[row + 3][column] = values.w;
}

template <int kDepth>
__device__ void multiply_tiles(float sums[kEach][kEach], const float a_tile[][kPaddedSide],
                               const float b_tile[][kSide]) {
#pragma unroll
  for (int i = 0; i < kDepth; ++i) {
    float a_values[kEach];
    float b_values[kEach];
    load_runs(a_values, a_tile[i], threadIdx.x / kAcross);
    load_runs(b_values, b_tile[i], threadIdx.x % kAcross);
    add_outer_product(sums, a_values, b_values);
  }
}

__device__ inline void store_runs(float* c, int m, int n, const float sums[kEach][kEach]) {
#pragma unroll
  for (int r = 0; r < kEach; ++r) {
    const int row = blockIdx.y * kSide + wide_offset(threadIdx.x / kAcross, r);
#pragma unroll
    for (int s = 0; s < kEach; s += 4) {
      const int column = blockIdx.x * kSide + wide_offset(threadIdx.x % kAcross, s);
      store4(c, m, n, row, column,
             make_float4(sums[r][s], sums[r][s + 1], sums[r][s + 2], sums[r][s + 3]));
    }
  }
}
