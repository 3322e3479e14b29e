// Loops whose spinning is reported, marked by whom they may wait for, and loops that could end by
// themselves, which must never be taken for a stall. Blocks that wait for earlier ones get through.
#include "../../cases/check.h"
#include <cuda/atomic>

__device__ int load(const int *word) { return *(const volatile int *)word; }
__device__ int arrivals;

__global__ void waits(int *gate, int *count, volatile int *flags, int n) {
  atomicAdd(count, 1);
  atomicAdd(&arrivals, 1);
  flags[blockIdx.x] = 1;
  while (atomicAdd(gate, 0) == 0) {} // waits for the host
  while (load(count) < n) {} // waits for blocks
  while (*(volatile int *)&arrivals < n) __nanosleep(20); // waits for blocks
  cuda::atomic_ref<int, cuda::thread_scope_device> counter(*count);
  while (counter.load(cuda::memory_order_acquire) < n) {} // waits for blocks
  for (unsigned pause = 8, tries = 0; flags[n] == 0; ++tries) { // waits for blocks
    __nanosleep(pause);
    if (pause < 256) pause *= 2;
  }
  int seen;
  do { // waits for blocks
    seen = 0;
    for (int b = 0; b < n; ++b) seen += flags[b];
  } while (seen < n);
}

__device__ bool is_late(long long deadline) { return clock64() > deadline; }
__device__ void count_down(int *left) { --*left; }

__global__ void works(int *next, volatile int *stop, float *out, int n) {
  float x = 0;
  for (int i = 0; i < n && !*stop; ++i) x += i;
  while (!*stop && !is_late(n)) {}
  while (atomicAdd(next, 1) < n) {}
  while (!*stop && (*out += 1) < n) {}
  int left = n, old = *next, assumed;
  while (!*stop && left > 0) count_down(&left);
  do {
    assumed = old;
    old = atomicCAS(next, assumed, assumed * 3);
  } while (old != assumed);
  for (bool is_done = false; !is_done && !*stop;) {
    x = x / 2;
    if (x < 1) is_done = true;
  }
  for (int at = 0; stop[at] != 0;) at = stop[at];
  *out = x;
}

__global__ void running_total(volatile int *totals) {
  if (threadIdx.x == 0) {
    while (totals[blockIdx.x] == -1) {} // waits for blocks
    totals[blockIdx.x + 1] = totals[blockIdx.x] + 2;
  }
}

int main() {
  int *totals = device_array<int>(41, 0xFF);
  CUDA_OK(cudaMemset(totals, 0, sizeof *totals));
  running_total<<<40, 32>>>(totals);
  CHECK_EQ(download(totals, 41)[40], 80);
  puts("PASS");
}
