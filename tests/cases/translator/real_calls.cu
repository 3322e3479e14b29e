// Functions that are __noinline__ stay calls on NVIDIA, whatever they take and do.
#include "../check.h"

struct Pair {
  int first;
  double second;
};
__constant__ int steps[2] = {10, 20};
__device__ int total;

__device__ __noinline__ Pair paired(Pair from, int* own, const int* shared) {
  ++*own;
  return {from.first + shared[threadIdx.x ^ 1] + steps[blockIdx.x], from.second * 2};
}
__device__ __noinline__ int waited(int value) {
  __shared__ int last;
  if (threadIdx.x == blockDim.x - 1) last = value;
  __syncthreads();
  return last + __shfl_xor_sync(~0u, value, 1);
}
__device__ __noinline__ void count(int value) { atomicAdd(&total, value); }
__device__ __noinline__ int fetched(cudaTextureObject_t texture) {
  return tex1Dfetch<int>(texture, threadIdx.x);
}

__global__ void call_all(int* out, cudaTextureObject_t texture) {
  __shared__ int values[64];
  values[threadIdx.x] = fetched(texture);
  __syncthreads();
  int own = 4;
  const Pair pair = paired({1, 1.5}, &own, values);
  count(own);
  out[blockIdx.x * 64 + threadIdx.x] = pair.first + (int)pair.second + waited(threadIdx.x);
}

int main() {
  std::vector<int> texels(64), wanted(128);
  for (int i = 0; i < 64; ++i) texels[i] = 100 * i;
  for (int i = 0; i < 128; ++i) wanted[i] = 1 + 101 * (i % 64 ^ 1) + 10 * (i / 64 + 1) + 3 + 63;
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear = {upload(texels), cudaCreateChannelDesc<int>(), 64 * sizeof(int)};
  const cudaTextureDesc description = {};
  cudaTextureObject_t texture;
  CUDA_OK(cudaCreateTextureObject(&texture, &resource, &description, nullptr));
  int *out = device_array<int>(128), sum = 0;
  call_all<<<2, 64>>>(out, texture);
  CHECK_ALL(download(out, 128), wanted);
  CUDA_OK(cudaMemcpyFromSymbol(&sum, total, sizeof sum));
  CHECK_EQ(sum, 5 * 128);
  puts("PASS");
}
