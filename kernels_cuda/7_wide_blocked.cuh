#pragma once

#include "register_tile.cuh"

// Rung 7. Register blocking as in rung 6, fed by float4 loads from global and shared memory.
__global__ void __launch_bounds__(kThreads)
    sgemm_wide_blocked(int m, int n, int k, const float* a, const float* b, float* c) {
  constexpr int kDepth = 16;
  __shared__ __align__(16) float a_tile[kDepth][kPaddedSide];
  __shared__ __align__(16) float b_tile[kDepth][kSide];
  const int first_row = blockIdx.y * kSide;
  const int first_column = blockIdx.x * kSide;

  float sums[kEach][kEach] = {};
  for (int start = 0; start < k; start += kDepth) {
#pragma unroll
    for (int step = 0; step < kDepth * kSide; step += 4 * kThreads) {
      const unsigned i = step + 4 * threadIdx.x;
      store_down(a_tile, i % kDepth, i / kDepth,
                 load4(a, m, k, first_row + i / kDepth, start + i % kDepth));
      *reinterpret_cast<float4*>(&b_tile[i / kSide][i % kSide]) =
          load4(b, k, n, start + i / kSide, first_column + i % kSide);
    }
    __syncthreads();
    multiply_tiles<kDepth>(sums, a_tile, b_tile);
    __syncthreads();
  }
  store_runs(c, m, n, sums);
}

inline void launch_wide_blocked(const Product& p) {
  sgemm_wide_blocked<<<grid_over(p.m, p.n, kSide, kSide), kThreads>>>(p.m, p.n, p.k, p.a, p.b, p.c);
}
