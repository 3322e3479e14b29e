// The host and a kernel add to one managed counter, with no synchronisation between. Where each has
// a copy of its own, the program must stop and not lose an addition.
#include "../../cases/check.h"

__global__ void count(int* counter) { atomicAdd_system(counter, 1); }

int main() {
  int* counter = nullptr;
  CUDA_OK(cudaMallocManaged(&counter, sizeof *counter));
  *counter = 0;
  count<<<1, 1>>>(counter);
  __sync_fetch_and_add(counter, 1);
  CUDA_OK(cudaDeviceSynchronize());
  CHECK_EQ(*counter, 2);
  puts("PASS");
}
