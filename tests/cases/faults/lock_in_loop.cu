// The lock that was written for cards whose lanes run in lockstep. It never ends if a compiler moves
// the critical section out of the loop, as AMD's would.
#include <cstdio>

template <class Int> __global__ void add_under_lock(int* lock, Int* total) {
  bool waiting = true;
  while (waiting) {
    if (atomicCAS(lock, 0, 1) == 0) {
      __threadfence();
      *total = *total + threadIdx.x;
      __threadfence();
      atomicExch(lock, 0);
      waiting = false;
    }
  }
}

int main() {
  int* words;
  cudaMallocManaged(&words, 2 * sizeof(int));
  words[0] = words[1] = 0;
  add_under_lock<volatile int><<<1, 32>>>(words, words + 1);
  add_under_lock<int><<<1, 32>>>(words, words + 1);
  cudaDeviceSynchronize();
  const bool right = words[1] == 992;
  puts(right ? "PASS" : "FAIL");
  return !right;
}
