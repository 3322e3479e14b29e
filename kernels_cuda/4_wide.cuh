#pragma once

#include "product.cuh"

constexpr int kWideSide = 32;
constexpr int kWideRows = 2; // For each thread.

__device__ inline void add_scaled(float4& sum, float scale, float4 values) {
  sum.x += scale * values.x;
  sum.y += scale * values.y;
  sum.z += scale * values.z;
  sum.w += scale * values.w;
}

// Rung 4. As much work for a thread as in rung 3, but every load and store moves a float4.
__global__ void sgemm_wide(int m, int n, int k, const float* a, const float* b, float* c) {
  __shared__ float4 a_tile[kWideSide][kWideSide / 4];
  __shared__ float4 b_tile[kWideSide][kWideSide / 4];
  const int x = threadIdx.x;
  const int y = threadIdx.y * kWideRows;
  const int row = blockIdx.y * kWideSide + y;
  const int column = blockIdx.x * kWideSide + 4 * x;

  float4 sums[kWideRows] = {};
  for (int start = 0; start < k; start += kWideSide) {
#pragma unroll
    for (int r = 0; r < kWideRows; ++r) {
      a_tile[y + r][x] = load4(a, m, k, row + r, start + 4 * x);
      b_tile[y + r][x] = load4(b, k, n, start + y + r, column);
    }
    __syncthreads();
#pragma unroll
    for (int i = 0; i < kWideSide / 4; ++i) {
#pragma unroll
      for (int r = 0; r < kWideRows; ++r) {
        const float4 a_values = a_tile[y + r][i];
        add_scaled(sums[r], a_values.x, b_tile[4 * i][x]);
        add_scaled(sums[r], a_values.y, b_tile[4 * i + 1][x]);
        add_scaled(sums[r], a_values.z, b_tile[4 * i + 2][x]);
        add_scaled(sums[r], a_values.w, b_tile[4 * i + 3][x]);
      }
    }
    __syncthreads();
  }
#pragma unroll
  for (int r = 0; r < kWideRows; ++r) store4(c, m, n, row + r, column, sums[r]);
}

inline void launch_wide(const Product& p) {
  const dim3 block(kWideSide / 4, kWideSide / kWideRows);
  sgemm_wide<<<grid_over(p.m, p.n, kWideSide, kWideSide), block>>>(p.m, p.n, p.k, p.a, p.b, p.c);
}
