// Includes little, since what nvcc includes unasked is part of its dialect.
#pragma once

#include <stdio.h>

#define EXPECT(condition)                                                                          \
  if (!(condition)) printf("FAIL line %d: %s\n", __LINE__, #condition), exit(1)

// Runs `kernel` on one block, and returns what thread 0 stored.
inline int result_of(void (*kernel)(int*), int threads = 1) {
  int* out = nullptr;
  int result = -1;
  EXPECT(cudaMalloc(&out, threads * sizeof(int)) == cudaSuccess);
  kernel<<<1, threads>>>(out);
  EXPECT(cudaGetLastError() == cudaSuccess);
  EXPECT(cudaMemcpy(&result, out, sizeof(int), cudaMemcpyDeviceToHost) == cudaSuccess);
  EXPECT(cudaFree(out) == cudaSuccess);
  return result;
}
