// flags: -gencode arch=compute_70,code=sm_70 -gencode arch=compute_90,code=sm_90
// The highest architecture decides __CUDA_ARCH__, what the runtime reports, and the built-ins.
#include "../check.h"

__global__ void which(int *out) {
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
  *out = __CUDA_ARCH__;
  cudaTriggerProgrammaticLaunchCompletion();
#endif
}

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
__global__ void gather(float2 *sum, float4 *wide) {
  atomicAdd(sum, make_float2(1, threadIdx.x));
  atomicAdd_system(wide, make_float4(1, 2, 3, __reduce_max_sync(0xFFFFFFFF, threadIdx.x)));
}

__global__ void once(float2 *sum, float2 *old) { *old = atomicAdd(sum, make_float2(0.5f, -1)); }

int main() {
  int *out = device_array<int>(1);
  which<<<1, 1>>>(out);
  CHECK_EQ(download(out, 1)[0], 900);
#ifdef __CUPORT__
  cudaDeviceProp device;
  cudaFuncAttributes kernel;
  CUDA_OK(cudaGetDeviceProperties(&device, 0));
  CUDA_OK(cudaFuncGetAttributes(&kernel, which));
  CHECK_EQ(device.major * 10 + device.minor, 90);
  CHECK_EQ(kernel.ptxVersion, 90);
#endif

  float2 *sum = device_array<float2>(1, 0), *old = device_array<float2>(1);
  float4 *wide = device_array<float4>(1, 0);
  gather<<<4, 64>>>(sum, wide);
  once<<<1, 1>>>(sum, old);
  const float2 before = download(old, 1)[0], after = download(sum, 1)[0];
  CHECK_EQ(before.x, 256);
  CHECK_EQ(before.y, 4 * 2016);
  CHECK_EQ(after.x, 256.5);
  CHECK_EQ(after.y, 4 * 2016 - 1);
  const float4 all = download(wide, 1)[0];
  CHECK_ALL((std::vector<float>{all.x, all.y, all.z, all.w}),
            (std::vector<float>{256, 512, 768, 128 * (31 + 63)}));
  puts("PASS");
}
#endif
