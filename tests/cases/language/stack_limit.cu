// no reference: it runs on the host's stack
// verify: 2 the original exited with status 1
// Recursion that outgrows cudaLimitStackSize is an error, and a higher limit makes room for it.
#include "../check.h"

__device__ int sum_to(int n) { return n == 0 ? 0 : sum_to(n - 1) + n; }
__global__ void sum(int *out, int n) { *out = sum_to(n); }

int main() {
  sum<<<1, 1>>>(device_array<int>(1), 1500);
  CHECK(cudaDeviceSynchronize() != cudaSuccess);
  CUDA_OK(cudaDeviceReset());
  CUDA_OK(cudaDeviceSetLimit(cudaLimitStackSize, 24 << 10));
  int *out = device_array<int>(1);
  sum<<<1, 1>>>(out, 1500);
  CHECK_EQ(download(out, 1)[0], 1500 * 1501 / 2);
  puts("PASS");
}
