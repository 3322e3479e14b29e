// The host waits for a running kernel's store to managed memory, and the kernel for the host's.
// Where each has a copy of its own, the program must stop and not hang.
#include "../../cases/check.h"
#include <unistd.h>

__global__ void answer(volatile int* words) {
  words[0] = 1;
  while (words[1] == 0) {}
  words[2] = words[1] + 1;
}

int main() {
  int* memory = nullptr;
  CUDA_OK(cudaMallocManaged(&memory, 3 * sizeof(int)));
  volatile int* const words = memory;
  words[0] = words[1] = words[2] = 0;
  answer<<<1, 1>>>(words);
  while (words[0] == 0) usleep(1000);
  words[1] = 41;
  CUDA_OK(cudaDeviceSynchronize());
  CHECK_EQ(words[2], 42);
  puts("PASS");
}
