// A grid-wide barrier among more blocks than a CPU runs at once finishes, or stops with its cause.
#include "../../cases/check.h"

__device__ void meet(unsigned *arrived) {
  __syncthreads();
  if (threadIdx.x == 0) {
    atomicAdd(arrived, 1u);
    while (atomicAdd(arrived, 0u) < gridDim.x) {}
  }
  __syncthreads();
}

__global__ void all_meet(unsigned *arrived) { meet(arrived); }

int main() {
  int processors = 0;
  CUDA_OK(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0));
  unsigned *arrived = device_array<unsigned>(1, 0);
  all_meet<<<2 * processors, 32>>>(arrived);
  CHECK_EQ(download(arrived, 1)[0], 2 * processors);
  puts("PASS");
}
