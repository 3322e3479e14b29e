// Two ways to sum each block of an array, to be built with each lowering of barriers and warps.
//
//   forms [BLOCKS]
#include "workload.h"

#include <numeric>

constexpr int kBlock = 256;

// Every thread meets every barrier, so this kernel is right in every form.
__global__ void sum_with_barriers(const int* in, int* out) {
  __shared__ int sums[kBlock];
  sums[threadIdx.x] = in[blockIdx.x * kBlock + threadIdx.x];
  for (int half = kBlock / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) sums[threadIdx.x] += sums[threadIdx.x + half];
  }
  if (threadIdx.x == 0) out[blockIdx.x] = sums[0];
}

__global__ void sum_with_shuffles(const int* in, int* out) {
  __shared__ int sums[kBlock / 32];
  int sum = in[blockIdx.x * kBlock + threadIdx.x];
  for (int half = 16; half > 0; half /= 2) sum += __shfl_down_sync(0xffffffff, sum, half);
  if (threadIdx.x % 32 == 0) sums[threadIdx.x / 32] = sum;
  __syncthreads();
  if (threadIdx.x != 0) return;
  for (int warp = 1; warp < kBlock / 32; ++warp) sum += sums[warp];
  out[blockIdx.x] = sum;
}

int main(int argc, char** argv) {
  const int blocks = size_argument(argc, argv, 1, 16384);
  print_device();
  const std::vector<int> in = random_values<int>(size_t(blocks) * kBlock, -1000, 1000, 1);
  const DeviceArray<int> device_in(in);
  const auto is_right = [&](size_t block, int got) {
    return got == std::accumulate(&in[block * kBlock], &in[block * kBlock] + kBlock, 0);
  };
  time_workload<int>(
      "barriers", blocks,
      [&](int* out) { sum_with_barriers<<<blocks, kBlock>>>(device_in.data(), out); }, is_right);
  time_workload<int>(
      "shuffles", blocks,
      [&](int* out) { sum_with_shuffles<<<blocks, kBlock>>>(device_in.data(), out); }, is_right);
  std::puts("PASS");
}
