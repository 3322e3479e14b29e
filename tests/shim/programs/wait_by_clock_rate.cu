// The clock rate is that of clock64, so a kernel can wait for a time that the host chooses.
#include "../../cases/check.h"
#include <chrono>

__global__ void wait_cycles(long long cycles) {
  const long long start = clock64();
  while (clock64() - start < cycles) {}
}

int main() {
  int kilohertz = 0;
  CUDA_OK(cudaDeviceGetAttribute(&kilohertz, cudaDevAttrClockRate, 0));
  wait_cycles<<<1, 1>>>(1);
  CUDA_OK(cudaDeviceSynchronize());
  const auto start = std::chrono::steady_clock::now();
  wait_cycles<<<1, 1>>>(200ll * kilohertz); // 200 ms
  CUDA_OK(cudaDeviceSynchronize());
  CHECK(std::chrono::steady_clock::now() - start > std::chrono::milliseconds(100));
  puts("PASS");
}
