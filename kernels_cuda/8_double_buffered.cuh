#pragma once

#include "register_tile.cuh"

// Rung 8. The next tiles are fetched while the present ones are multiplied. They go to a second
// pair of buffers, so one barrier a step is enough.
__global__ void __launch_bounds__(kThreads)
    sgemm_double_buffered(int m, int n, int k, const float* a, const float* b, float* c) {
  constexpr int kDepth = 4 * kThreads / kSide; // One float4 of each input for each thread.
  __shared__ __align__(16) float a_tiles[2][kDepth][kPaddedSide];
  __shared__ __align__(16) float b_tiles[2][kDepth][kSide];
  const int a_x = 4 * threadIdx.x % kDepth;
  const int a_y = 4 * threadIdx.x / kDepth;
  const int b_x = 4 * threadIdx.x % kSide;
  const int b_y = 4 * threadIdx.x / kSide;
  const int a_row = blockIdx.y * kSide + a_y;
  const int b_column = blockIdx.x * kSide + b_x;

  float sums[kEach][kEach] = {};
  float4 a_next = load4(a, m, k, a_row, a_x);
  float4 b_next = load4(b, k, n, b_y, b_column);
  int buffer = 0;
  for (int start = 0; start < k; start += kDepth) {
    store_down(a_tiles[buffer], a_x, a_y, a_next);
    *reinterpret_cast<float4*>(&b_tiles[buffer][b_y][b_x]) = b_next;
    __syncthreads();
    a_next = load4(a, m, k, a_row, start + kDepth + a_x);
    b_next = load4(b, k, n, start + kDepth + b_y, b_column);
    multiply_tiles<kDepth>(sums, a_tiles[buffer], b_tiles[buffer]);
    buffer ^= 1;
  }
  store_runs(c, m, n, sums);
}

inline void launch_double_buffered(const Product& p) {
  sgemm_double_buffered<<<grid_over(p.m, p.n, kSide, kSide), kThreads>>>(p.m, p.n, p.k, p.a, p.b,
                                                                         p.c);
}
