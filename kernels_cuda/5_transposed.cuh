#pragma once

#include "product.cuh"

constexpr int kFlipSide = 32;
constexpr int kFlipStep = 8;

// Turns a tile in shared memory, so that both the loads and the stores run along rows.
__global__ void transpose(int rows, int columns, const float* in, float* out) {
  __shared__ float tile[kFlipSide][kFlipSide + 1];
  const int x = threadIdx.x;
  const int first_row = blockIdx.y * kFlipSide;
  const int first_column = blockIdx.x * kFlipSide;

  for (int y = threadIdx.y; y < kFlipSide; y += kFlipStep)
    tile[y][x] = load(in, rows, columns, first_row + y, first_column + x);
  __syncthreads();
  for (int y = threadIdx.y; y < kFlipSide; y += kFlipStep)
    store(out, columns, rows, first_column + y, first_row + x, tile[x][y]);
}

constexpr int kOblongSide = 64;
constexpr int kOblongDepth = 32;
constexpr int kOblongRows = 16; // For each thread.
constexpr int kOblongThreads = kOblongSide * kOblongSide / kOblongRows;

// Rung 5. With B transposed, both inputs run along k and load alike, so a tile can be larger than
// it is deep. One column of padding puts the rows of B's tile in different banks.
__global__ void sgemm_transposed(int m, int n, int k, const float* a, const float* b_transposed,
                                 float* c) {
  __shared__ float a_tile[kOblongSide][kOblongDepth];
  __shared__ float b_tile[kOblongSide][kOblongDepth + 1];
  const int x = threadIdx.x % kOblongSide;
  const int y = threadIdx.x / kOblongSide * kOblongRows;
  const int load_x = threadIdx.x % kOblongDepth;
  const int load_y = threadIdx.x / kOblongDepth;
  const int first_row = blockIdx.y * kOblongSide;
  const int first_column = blockIdx.x * kOblongSide;

  float sums[kOblongRows] = {};
  for (int start = 0; start < k; start += kOblongDepth) {
#pragma unroll
    for (int step = 0; step < kOblongSide; step += kOblongThreads / kOblongDepth) {
      const int line = load_y + step;
      a_tile[line][load_x] = load(a, m, k, first_row + line, start + load_x);
      b_tile[line][load_x] = load(b_transposed, n, k, first_column + line, start + load_x);
    }
    __syncthreads();
#pragma unroll
    for (int i = 0; i < kOblongDepth; ++i) {
      const float b_value = b_tile[x][i];
#pragma unroll
      for (int r = 0; r < kOblongRows; ++r) sums[r] += a_tile[y + r][i] * b_value;
    }
    __syncthreads();
  }
#pragma unroll
  for (int r = 0; r < kOblongRows; ++r)
    store(c, m, n, first_row + y + r, first_column + x, sums[r]);
}

inline void launch_transposed(const Product& p) {
  transpose<<<grid_over(p.k, p.n, kFlipSide, kFlipSide), dim3(kFlipSide, kFlipStep)>>>(
      p.k, p.n, p.b, p.scratch);
  sgemm_transposed<<<grid_over(p.m, p.n, kOblongSide, kOblongSide), kOblongThreads>>>(
      p.m, p.n, p.k, p.a, p.scratch, p.c);
}
