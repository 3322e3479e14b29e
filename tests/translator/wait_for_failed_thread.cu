// A thread that traps ends the kernel, though others wait for it.
#include "../cases/check.h"

__global__ void hand_over(const int *in, int *out) {
  __shared__ volatile int ready;
  if (threadIdx.x == 0) ready = 0;
  __syncthreads();
  if (threadIdx.x == 32) {
    if (*in < 0) __trap();
    ready = *in;
  } else if (threadIdx.x == 0) {
    while (!ready) continue;
    *out = ready;
  }
}

int main() {
  int *out = device_array<int>(1);
  hand_over<<<1, 64>>>(upload(std::vector<int>{5}), out);
  CHECK_EQ(download(out, 1)[0], 5);
  hand_over<<<1, 64>>>(upload(std::vector<int>{-1}), out);
  CHECK_EQ(cudaDeviceSynchronize(), cudaErrorLaunchFailure);
  puts("PASS");
}
