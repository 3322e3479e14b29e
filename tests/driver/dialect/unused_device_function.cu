// A device function that no kernel reaches may call the device-side runtime, without -rdc.
#include "../../cases/check.h"

__device__ void discard(int *buffer) { cudaFree(buffer); }

__global__ void squares(int *out) { out[threadIdx.x] = threadIdx.x * threadIdx.x; }

int main() {
  int *out = device_array<int>(4);
  squares<<<1, 4>>>(out);
  CHECK_ALL(download(out, 4), (std::vector<int>{0, 1, 4, 9}));
  puts("PASS");
}
