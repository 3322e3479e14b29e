// Warp operations in a kernel with a fence, whose last block to finish adds up the others' sums.
#include "../check.h"

__device__ unsigned finished;

__device__ void add_up(volatile float* sums, float mine) {
  const unsigned t = threadIdx.x;
  sums[t] = mine;
  __syncwarp();
  for (unsigned gap = 16; gap > 0; gap /= 2) {
    if (t % 32 < gap) sums[t] = mine += sums[t + gap];
    __syncwarp();
  }
  __syncthreads();
  if (t == 0) {
    for (unsigned warp = 32; warp < blockDim.x; warp += 32) mine += sums[warp];
    sums[0] = mine;
  }
  __syncthreads();
}

__global__ void total(const float* in, float* out, unsigned count) {
  extern __shared__ float sums[];
  __shared__ bool is_last;
  float mine = 0;
  for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) mine += in[i];
  add_up(sums, mine);
  if (threadIdx.x == 0) out[blockIdx.x] = sums[0];
  __threadfence();
  if (threadIdx.x == 0) is_last = atomicInc(&finished, gridDim.x - 1) == gridDim.x - 1;
  __syncthreads();
  if (!is_last) return;
  add_up(sums, threadIdx.x < gridDim.x ? ((volatile float*)out)[threadIdx.x] : 0);
  if (threadIdx.x == 0) out[0] = sums[0];
}

int main() {
  const unsigned count = 1 << 20;
  const float* in = upload(std::vector<float>(count, 1));
  std::vector<float> want(64, count / 64);
  want[0] = count;
  for (int round = 0; round < 10; ++round) {
    float* out = device_array<float>(64);
    total<<<64, 128, 128 * sizeof(float)>>>(in, out, count);
    CHECK_ALL(download(out, 64), want);
  }
  puts("PASS");
}
