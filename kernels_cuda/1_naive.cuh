#pragma once

#include "product.cuh"

// Rung 1. Each thread computes one element of C, straight from global memory.
__global__ void sgemm_naive(int m, int n, int k, const float* a, const float* b, float* c) {
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= m || column >= n) return;

  float sum = 0.0f;
  for (int i = 0; i < k; ++i) sum += a[row * k + i] * b[i * n + column];
  c[row * n + column] = sum;
}

inline void launch_naive(const Product& p) {
  sgemm_naive<<<grid_over(p.m, p.n, 8, 32), dim3(32, 8)>>>(p.m, p.n, p.k, p.a, p.b, p.c);
}
