// A program in CUDA, C++ and C, to be built in each of the ways that real projects are.
#include "steps.h"

#include <cuda_runtime.h>

#include <cstdio>

int main() {
  int values[] = {1, 2, 3};
  int* device = nullptr;
  cudaMalloc(&device, sizeof values);
  cudaMemcpy(device, values, sizeof values, cudaMemcpyHostToDevice);
  scale(device, 3, 10);
  offset(device, 3, 1);
  cudaMemcpy(values, device, sizeof values, cudaMemcpyDeviceToHost);
  std::printf("sum %d\n", sum(values, 3));
}
