#include <cublas_v2.h>

#include <cstdio>

__global__ void fill(float* values) { values[threadIdx.x] = 3 + threadIdx.x; }

int main() {
  float* values = nullptr;
  float norm = 0;
  cublasHandle_t handle;
  cudaMalloc(&values, 2 * sizeof(float));
  cublasCreate(&handle);
  fill<<<1, 2>>>(values);
  cublasSnrm2(handle, 2, values, 1, &norm);
  std::printf("norm %.1f\n", norm);
}
