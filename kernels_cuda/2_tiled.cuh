#pragma once

#include "product.cuh"

constexpr int kTiledSide = 32;

// Rung 2. A block stages square tiles of A and B in shared memory, so that each value it loads
// serves a whole row or column of its threads.
__global__ void sgemm_tiled(int m, int n, int k, const float* a, const float* b, float* c) {
  __shared__ float a_tile[kTiledSide][kTiledSide];
  __shared__ float b_tile[kTiledSide][kTiledSide];
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  const int row = blockIdx.y * kTiledSide + y;
  const int column = blockIdx.x * kTiledSide + x;

  float sum = 0.0f;
  for (int start = 0; start < k; start += kTiledSide) {
    a_tile[y][x] = load(a, m, k, row, start + x);
    b_tile[y][x] = load(b, k, n, start + y, column);
    __syncthreads();
#pragma unroll
    for (int i = 0; i < kTiledSide; ++i) sum += a_tile[y][i] * b_tile[i][x];
    __syncthreads();
  }
  store(c, m, n, row, column, sum);
}

inline void launch_tiled(const Product& p) {
  sgemm_tiled<<<grid_over(p.m, p.n, kTiledSide, kTiledSide), dim3(kTiledSide, kTiledSide)>>>(
      p.m, p.n, p.k, p.a, p.b, p.c);
}
