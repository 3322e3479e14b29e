// What a program asks about a kernel and a device leads to a launch that works.
// verify: 2 was refused a launch
#include "../check.h"

__global__ void __launch_bounds__(192) reverse(int *data, int n) {
  __shared__ int staged[1000];
  for (int i = threadIdx.x; i < n; i += blockDim.x) staged[i] = data[i];
  __syncthreads();
  for (int i = threadIdx.x; i < n; i += blockDim.x) data[i] = staged[n - 1 - i];
}

int main() {
  cudaDeviceProp device;
  CUDA_OK(cudaGetDeviceProperties(&device, 0));
  CHECK(device.name[0] && device.multiProcessorCount > 0 && device.totalConstMem > 0);

  cudaFuncAttributes attributes;
  CUDA_OK(cudaFuncGetAttributes(&attributes, reverse));
  CHECK_EQ(attributes.sharedSizeBytes, 4000);
  CHECK_EQ(attributes.maxThreadsPerBlock, 192);
  CHECK_EQ(attributes.maxDynamicSharedSizeBytes, device.sharedMemPerBlock - 4000);
  CUDA_OK(cudaFuncSetCacheConfig(reverse, cudaFuncCachePreferShared));

  int grid = 0, block = 0, resident = 0;
  CUDA_OK(cudaOccupancyMaxPotentialBlockSize(&grid, &block, reverse));
  CUDA_OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, reverse, block, 0));
  CHECK(block > 0 && block <= 192 && resident * block <= device.maxThreadsPerMultiProcessor);
  CHECK_EQ(grid, resident * device.multiProcessorCount);

  auto values = sample<int>(1000, 0, 9999);
  int *data = upload(values);
  reverse<<<1, 256>>>(data, 1000);
  CHECK(cudaGetLastError() != cudaSuccess);

  cudaLaunchConfig_t configuration = {};
  configuration.gridDim = 1;
  configuration.blockDim = block;
  CUDA_OK(cudaLaunchKernelEx(&configuration, reverse, data, size_t(1000)));
  CHECK_ALL(download(data, 1000), std::vector<int>(values.rbegin(), values.rend()));
  puts("PASS");
}
