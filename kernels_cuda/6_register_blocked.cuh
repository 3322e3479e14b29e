#pragma once

#include "register_tile.cuh"

// Rung 6. Each thread computes a square of C, so the values of both tiles are reused in registers.
__global__ void __launch_bounds__(kThreads)
    sgemm_register_blocked(int m, int n, int k, const float* a, const float* b, float* c) {
  constexpr int kDepth = kAcross;
  __shared__ float a_tile[kDepth][kSide + 2];
  __shared__ float b_tile[kDepth][kSide];
  const int x = threadIdx.x % kAcross;
  const int y = threadIdx.x / kAcross;
  const int first_row = blockIdx.y * kSide;
  const int first_column = blockIdx.x * kSide;

  float sums[kEach][kEach] = {};
  for (int start = 0; start < k; start += kDepth) {
#pragma unroll
    for (int step = 0; step < kSide; step += kAcross) {
      a_tile[x][y + step] = load(a, m, k, first_row + y + step, start + x);
      b_tile[y][x + step] = load(b, k, n, start + y, first_column + x + step);
    }
    __syncthreads();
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
    __syncthreads();
  }
#pragma unroll
  for (int r = 0; r < kEach; ++r) {
#pragma unroll
    for (int s = 0; s < kEach; ++s)
      store(c, m, n, first_row + y + r * kAcross, first_column + x + s * kAcross, sums[r][s]);
  }
}

inline void launch_register_blocked(const Product& p) {
  sgemm_register_blocked<<<grid_over(p.m, p.n, kSide, kSide), kThreads>>>(p.m, p.n, p.k, p.a, p.b,
                                                                          p.c);
}
