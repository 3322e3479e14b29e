// A resumable kernel with more flags and values than AMD's cards have registers for.
// slow: specialized gfx90a
#include "../check.h"

#define FOUR(step, n) step(n##0) step(n##1) step(n##2) step(n##3)
#define SIXTEEN(step, n) FOUR(step, n##0) FOUR(step, n##1) FOUR(step, n##2) FOUR(step, n##3)
#define ALL(step) SIXTEEN(step, 10) SIXTEEN(step, 11) SIXTEEN(step, 12) SIXTEEN(step, 13)

#define DECLARE(n)                                                                                 \
  bool flag##n = (seed >> n % 7 & 1) != 0;                                                         \
  unsigned long first##n = seed * n, second##n = seed + n;
#define STEP(n)                                                                                    \
  if (flag##n != (first##n % 3 == 0)) {                                                            \
    flag##n = second##n & 2, first##n += second##n;                                                \
    if (n % 4 == 0) meet();                                                                        \
  }
#define ADD(n) sum = sum * 31 + first##n + second##n + flag##n;

__host__ __device__ __forceinline__ void meet() {
#ifdef __CUDA_ARCH__
  __syncwarp(1u << threadIdx.x % 32);
#endif
}

__host__ __device__ __forceinline__ unsigned long work(unsigned long seed) {
  ALL(DECLARE)
  for (int round = 0; round < 2; ++round) {
    switch ((seed + round) % 3) {
    case 0: meet(); break;
    default: ALL(STEP)
    }
  }
  unsigned long sum = 0;
  ALL(ADD)
  return sum;
}

__global__ void run(unsigned long *out) { out[threadIdx.x] = work(threadIdx.x); }

int main() {
  unsigned long *out = device_array<unsigned long>(40);
  run<<<1, 40>>>(out);
  const auto got = download(out, 40);
  for (int t = 0; t < 40; ++t) CHECK_EQ(got[t], work(t));
  puts("PASS");
}
