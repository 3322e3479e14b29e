// A failed assertion names its thread, ends that thread, and leaves an error that stays.
// verify: 2 failed an assertion
#include "capture.h"
#include <cassert>

__device__ int checked(int value) {
  assert(value != 37 && "no 37");
  return value;
}

__global__ void reverse(int* out, int base) {
  __shared__ int staged[8];
  staged[threadIdx.x] = checked(base + blockIdx.x * 8 + threadIdx.x);
  __syncthreads();
  out[blockIdx.x * 8 + threadIdx.x] = staged[7 - threadIdx.x];
}

int main() {
  int* out = device_array<int>(16);
  reverse<<<2, 8>>>(out, 0);
  CHECK_EQ(download(out, 16)[8], 15);

  cudaError_t error = cudaSuccess;
  const std::string text = captured(stderr, [&] {
    reverse<<<2, 8>>>(out, 24);
    error = cudaDeviceSynchronize();
  });
  CHECK_EQ(error, cudaErrorAssert);
  const std::string want = "assertion.cu:7: int checked(int): block: [1,0,0], thread: [5,0,0] "
                           "Assertion `value != 37 && \"no 37\"` failed.\n";
  if (text.find(want) == std::string::npos) printf("got: %s", text.c_str());
  CHECK(text.find(want) != std::string::npos);
  CHECK_EQ(cudaMemset(out, 0, 4), cudaErrorAssert);
  CHECK_EQ(cudaDeviceSynchronize(), cudaErrorAssert);
  puts("PASS");
}
