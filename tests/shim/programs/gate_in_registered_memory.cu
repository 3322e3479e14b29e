// A running kernel sees the host's store to registered memory, so a benchmark can hold a stream
// until it has queued its work.
#include "../../cases/check.h"
#include <unistd.h>

__global__ void hold(const volatile int *open, int *timed_out) {
  const long long start = clock64();
  while (!*open && clock64() - start < 20000000000) {}
  *timed_out = !*open;
}

int main() {
  alignas(4096) static int open[1024];
  int *seen, *timed_out = device_array<int>(1);
  CUDA_OK(cudaHostRegister(open, sizeof open, cudaHostRegisterMapped));
  CUDA_OK(cudaHostGetDevicePointer(&seen, open, 0));
  hold<<<1, 1>>>(seen, timed_out);
  usleep(300000);
  CHECK_EQ(cudaStreamQuery(0), cudaErrorNotReady);
  cudaGetLastError();
  *(volatile int *)open = 1;
  CUDA_OK(cudaDeviceSynchronize());
  CHECK_EQ(download(timed_out, 1)[0], 0);
  puts("PASS");
}
