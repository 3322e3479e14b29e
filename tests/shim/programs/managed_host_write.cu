// While a kernel works on one half of a managed allocation, the host may write the other half.
#include "../../cases/check.h"
#include <chrono>
#include <thread>

__global__ void churn(unsigned *data, int rounds) {
  unsigned x = data[threadIdx.x];
  for (int r = 0; r < rounds; ++r) x = x * 1664525u + 1013904223u;
  data[threadIdx.x] = x;
}

int main() {
  const int half = 1 << 16, rounds = 100000;
  unsigned *data = nullptr;
  CUDA_OK(cudaMallocManaged(&data, 2 * half * sizeof(unsigned)));
  for (int i = 0; i < 2 * half; ++i) data[i] = i;
  churn<<<1, 32>>>(data, rounds);
  std::this_thread::sleep_for(std::chrono::milliseconds(50));
  for (int i = 100; i < 110; ++i) data[half + i] = 7;
  CUDA_OK(cudaDeviceSynchronize());
  for (int i = 100; i < 110; ++i) CHECK_EQ(data[half + i], 7);
  unsigned x = 5;
  for (int r = 0; r < rounds; ++r) x = x * 1664525u + 1013904223u;
  CHECK_EQ(data[5], x);
  puts("PASS");
}
