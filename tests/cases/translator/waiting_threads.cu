// Threads of one block that wait for each other through memory.
#include "../check.h"

__global__ void lock_in_loop(int* lock, int* count) {
  for (bool done = false; !done;) {
    if (atomicCAS(lock, 0, 1) != 0) continue;
    *(volatile int*)count += 1;
    __threadfence();
    atomicExch(lock, 0);
    done = true;
  }
}

__global__ void spin_lock(int* lock, int* count) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  *(volatile int*)count += 1;
  __threadfence();
  atomicExch(lock, 0);
}

// The first warp waits for the last.
__global__ void poll(int* out) {
  __shared__ volatile int message;
  if (threadIdx.x == 0) message = 0;
  __syncthreads();
  if (threadIdx.x == blockDim.x - 1) message = 42;
  if (threadIdx.x >= 32) return;
  while (message == 0) {
  }
  out[threadIdx.x] = message;
}

int main() {
  for (auto kernel : {lock_in_loop, spin_lock}) {
    int* words = device_array<int>(2, 0);
    kernel<<<3, 64>>>(words, words + 1);
    CHECK_EQ(download(words, 2)[1], 192);
  }
  int* out = device_array<int>(32);
  poll<<<1, 96>>>(out);
  CHECK_ALL(download(out, 32), std::vector<int>(32, 42));
  puts("PASS");
}
