// The source of device-code-v*.bin. It has a little of most things in the IR, and gives 42.
#define SCALE 2

struct Pair {
  float first;
  int* second;
};

__constant__ float weights[2] = {0.5f, 1.5f};
__device__ int base = 30;
__device__ int* to_base = &base;
constexpr int kSteps[] = {1, 2, 3};

static __device__ int twice(int value) { return value * SCALE; }
__device__ int (*chosen)(int) = twice;

__device__ int answer(int* scratch) {
  __shared__ int total;
  const Pair pair{weights[0] + weights[1], scratch};
  total = *to_base;
#pragma unroll
  for (int i = 0; i < 3; ++i) {
    switch (i) {
    case 1: continue;
    default: atomicAdd(&total, kSteps[i]); // 4 in all.
    }
  }
  __syncthreads();
  *pair.second = threadIdx.x == 0 ? chosen(3) : -1;
  return total + *scratch + int(pair.first);
}
