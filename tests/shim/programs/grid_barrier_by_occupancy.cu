// As many blocks as the occupancy query promises are resident together, so they can meet at a
// hand-written barrier.
#include "../../cases/check.h"
#include <unistd.h>

__global__ void exchange(unsigned *arrived, volatile int *slots, int *out) {
  if (threadIdx.x == 0) {
    slots[blockIdx.x] = blockIdx.x * 3;
    __threadfence();
    atomicAdd(arrived, 1u);
    while (atomicAdd(arrived, 0u) < gridDim.x) {}
    __threadfence();
  }
  __syncthreads();
  if (threadIdx.x == 1) out[blockIdx.x] = slots[(blockIdx.x + 1) % gridDim.x];
}

int main() {
  cudaDeviceProp properties;
  CUDA_OK(cudaGetDeviceProperties(&properties, 0));
  int resident = 0;
  CUDA_OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, exchange, 256, 0));
  int blocks = resident * properties.multiProcessorCount;
  CHECK(blocks > 0);
  int *out = device_array<int>(blocks);
  exchange<<<blocks, 256>>>(device_array<unsigned>(1, 0), device_array<int>(blocks), out);
  while (cudaStreamQuery(0) == cudaErrorNotReady) usleep(1000); // No thread waits in the driver.
  std::vector<int> want(blocks);
  for (int b = 0; b < blocks; ++b) want[b] = (b + 1) % blocks * 3;
  CHECK_ALL(download(out, blocks), want);
  puts("PASS");
}
