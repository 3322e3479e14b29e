// Under CUDA_LAUNCH_BLOCKING=1 a launch returns only when its kernel has ended.
#include "../../cases/check.h"

__global__ void finish_late(int *done) {
  const long long start = clock64();
  while (clock64() - start < 200000000) {}
  *done = 1;
}

int main() {
  setenv("CUDA_LAUNCH_BLOCKING", "1", 1);
  int *done;
  CUDA_OK(cudaMallocHost(&done, sizeof *done));
  *done = 0;
  finish_late<<<1, 1>>>(done);
  CHECK_EQ(*(volatile int *)done, 1);
  puts("PASS");
}
