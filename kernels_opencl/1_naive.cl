#ifndef __NV_CL_C_VERSION
#pragma clang fp contract(fast)
#endif

// Rung 1. Each thread computes one element of C, straight from global memory.
__kernel void sgemm_naive(int m, int n, int k, __global const float* a, __global const float* b,
    __global float* c) {
  const int row = (uint)get_group_id(1) * (uint)get_local_size(1) + (uint)get_local_id(1);
  const int column = (uint)get_group_id(0) * (uint)get_local_size(0) + (uint)get_local_id(0);
  if (row >= m || column >= n) return;

  float sum = 0.0f;
  for (int i = 0; i < k; ++i) {
    sum += a[row * k + i] * b[i * n + column];
  }
  c[row * n + column] = sum;
}
