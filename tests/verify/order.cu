// Kernels whose results depend on the order of threads, and some that only look as if they did.
#include "common.cuh"

__device__ unsigned finished;

__global__ void tickets(int* ticket, int* next, int* doubled) {
  ticket[INDEX] = atomicAdd(next, 1);
  doubled[INDEX] = 2 * INDEX;
}

// One value of `out` is raced for, and the others are not.
__global__ void last_writer(int* out) {
  out[0] = INDEX;
  out[1 + INDEX] = 3 * INDEX;
}

__global__ void overflowing(int* queue, int* length, int room) {
  const int slot = atomicAdd(length, 1);
  if (slot < room) queue[slot] = INDEX + 1;
}

__global__ void pairs(int* keys, int* values, int* length) {
  const int i = INDEX, slot = atomicAdd(length, 1);
  keys[slot] = i;
  values[slot] = i ^ 1;
}

// Whichever thread takes an item, the result is the same.
__global__ void work_queue(int* out, int* next, int n) {
  for (int item = atomicAdd(next, 1); item < n; item = atomicAdd(next, 1)) out[item] = item + 9;
}

// It could race, were `where` not a permutation.
__global__ void scatter(float* out, const int* where, const float* in, int n) {
  if (INDEX < n) out[where[INDEX]] += 1.5f * in[INDEX];
}

__global__ void last_block(int* total, volatile int* parts) {
  if (threadIdx.x != 0) return;
  parts[blockIdx.x] = blockIdx.x;
  __threadfence();
  if (atomicInc(&finished, gridDim.x) != gridDim.x - 1) return;
  int sum = 100;
  for (int i = 0; i < gridDim.x; ++i) sum += parts[i];
  *total = sum;
}

int main() {
  constexpr int kThreads = kGrid * kBlock;
  tickets<<<kGrid, kBlock>>>(zeros<int>(kThreads), zeros<int>(1), zeros<int>(kThreads));
  last_writer<<<kGrid, kBlock>>>(zeros<int>(kThreads + 1));
  overflowing<<<kGrid, kBlock>>>(zeros<int>(100), zeros<int>(1), 100);
  pairs<<<kGrid, kBlock>>>(zeros<int>(kThreads), zeros<int>(kThreads), zeros<int>(1));
  work_queue<<<2, kBlock>>>(zeros<int>(), zeros<int>(1), kCount);
  scatter<<<kGrid, kBlock>>>(noisy(), filled<int>(kCount, [](int i) { return i * 7 % kCount; }),
                             noisy(kCount, 1, 1), kCount);
  last_block<<<kGrid, kBlock>>>(zeros<int>(1), zeros<int>(kGrid));
  return cudaDeviceSynchronize() != cudaSuccess;
}
