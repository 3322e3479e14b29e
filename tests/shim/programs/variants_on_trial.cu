// Under CUPORT_SPECIALIZE=1, launches change between two variants and two queues while a trial is
// open. Each must still see the launch and the copy before it.
#include "../../cases/check.h"

__global__ void step(unsigned* values, const unsigned* term, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) values[i] = values[i] * 3 + *term;
}

int main() {
  constexpr int kCount = 4000;
  unsigned *values = device_array<unsigned>(kCount, 0), *term = device_array<unsigned>(1, 0);
  unsigned expected = 0;
  for (unsigned round = 0; round < 40; ++round) {
    CUDA_OK(cudaMemcpyAsync(term, &round, sizeof round, cudaMemcpyHostToDevice));
    step<<<(kCount + 63) / 64, 64>>>(values, term, kCount);
    expected = expected * 3 + round;
  }
  for (const unsigned value : download(values, kCount)) CHECK_EQ(value, expected);
  CUDA_OK(cudaDeviceReset()); // It may meet a build that is under way.
  puts("PASS");
}
