// Barriers and shuffles in both arms of a branch that whole warps take, in blocks of many shapes.
#include "../check.h"
#include <cstring>

constexpr int kRounds = 3;

// The first threads of each row produce, and the rest consume. A barrier is all that one arm has.
template <int kProducers> __global__ void pipeline(int* out) {
  __shared__ int slots[1024];
  const int x = threadIdx.x, row = threadIdx.y * blockDim.x;
  if (x < kProducers) {
    for (int round = 1; round <= kRounds; ++round) {
      slots[row + x] = round * (row + x) + blockIdx.x;
      __syncthreads();
      if (x / kProducers == 0) __syncthreads();
    }
    return;
  }
  int sum = 0;
  for (int round = 0; round < kRounds; ++round) {
    __syncthreads();
    sum += slots[row + (x + 1) % kProducers];
    __syncthreads();
  }
  out[blockIdx.x * blockDim.x * blockDim.y + row + x] = sum;
}

template <int kProducers> void check_pipeline(dim3 block) {
  const int threads = block.x * block.y;
  int* out = device_array<int>(2 * threads, 0);
  pipeline<kProducers><<<2, block>>>(out);
  const std::vector<int> got = download(out, 2 * threads);
  for (int i = 0; i < 2 * threads; ++i) {
    const int x = i % block.x, slot = i % threads - x + (x + 1) % kProducers;
    CHECK_EQ(got[i], x < kProducers ? 0 : 6 * slot + kRounds * (i / threads));
  }
}

// Each row takes its own way to the barrier.
__global__ void rows(int* out) {
  __shared__ int slots[256];
  const int t = threadIdx.y * blockDim.x + threadIdx.x;
  switch (threadIdx.y % 2) {
  case 0:
    slots[t] = 2 * t;
    __syncthreads();
    out[t] = slots[t + blockDim.x];
    break;
  default:
    slots[t] = 3 * t;
    __syncthreads();
    out[t] = slots[t - blockDim.x];
  }
}

void check_rows(int width) {
  int* out = device_array<int>(4 * width);
  rows<<<1, dim3(width, 4)>>>(out);
  const std::vector<int> got = download(out, 4 * width);
  for (int t = 0; t < 4 * width; ++t)
    CHECK_EQ(got[t], t / width % 2 ? 2 * (t - width) : 3 * (t + width));
}

__global__ void shuffles(int* out) {
  const int t = threadIdx.x;
  out[t] = t / 32 % 2 ? __shfl_sync(~0u, t, 5) : __shfl_xor_sync(~0u, t, 4) + __any_sync(~0u, t == 2);
}

int main() {
  for (const dim3 block : {dim3(256), dim3(96, 2)}) check_pipeline<64>(block);
  // Here the lanes of one warp take both arms, which hangs an H100 under nvcc too.
  cudaDeviceProp device;
  CUDA_OK(cudaGetDeviceProperties(&device, 0));
  if (!strstr(device.name, "NVIDIA")) check_pipeline<64>(dim3(80, 2));
  for (const dim3 block : {dim3(96), dim3(64, 3), dim3(1024)}) check_pipeline<32>(block);
  for (const int width : {64, 32, 16}) check_rows(width);

  int* out = device_array<int>(128);
  shuffles<<<1, 128>>>(out);
  const std::vector<int> got = download(out, 128);
  for (int t = 0; t < 128; ++t) CHECK_EQ(got[t], t / 32 % 2 ? t / 32 * 32 + 5 : (t ^ 4) + (t < 32));
  puts("PASS");
}
