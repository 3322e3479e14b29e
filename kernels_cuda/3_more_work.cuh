#pragma once

#include "product.cuh"

constexpr int kWorkSide = 32;
constexpr int kWorkRows = 8; // For each thread.

// Rung 3. Each thread computes a short column of C, and uses every value of B for all of it.
__global__ void sgemm_more_work(int m, int n, int k, const float* a, const float* b, float* c) {
  __shared__ float a_tile[kWorkSide][kWorkSide];
  __shared__ float b_tile[kWorkSide][kWorkSide];
  const int x = threadIdx.x;
  const int y = threadIdx.y * kWorkRows;
  const int row = blockIdx.y * kWorkSide + y;
  const int column = blockIdx.x * kWorkSide + x;

  float sums[kWorkRows] = {};
  for (int start = 0; start < k; start += kWorkSide) {
#pragma unroll
    for (int r = 0; r < kWorkRows; ++r) {
      a_tile[y + r][x] = load(a, m, k, row + r, start + x);
      b_tile[y + r][x] = load(b, k, n, start + y + r, column);
    }
    __syncthreads();
#pragma unroll
    for (int i = 0; i < kWorkSide; ++i) {
      const float b_value = b_tile[i][x];
#pragma unroll
      for (int r = 0; r < kWorkRows; ++r) sums[r] += a_tile[y + r][i] * b_value;
    }
    __syncthreads();
  }
#pragma unroll
  for (int r = 0; r < kWorkRows; ++r) store(c, m, n, row + r, column, sums[r]);
}

inline void launch_more_work(const Product& p) {
  const dim3 block(kWorkSide, kWorkSide / kWorkRows);
  sgemm_more_work<<<grid_over(p.m, p.n, kWorkSide, kWorkSide), block>>>(p.m, p.n, p.k, p.a, p.b,
                                                                        p.c);
}
