// cuport only: CUDA 13 dropped these calls and fields.
#include "../check.h"

#include <cuda_gl_interop.h>

// Old copies of the samples' helpers name every error code.
static_assert(cudaErrorProfilerNotInitialized == 6 && cudaErrorProfilerAlreadyStopped == 8);

__device__ int counter = 40;

__global__ void count() { ++counter; }

static int counted() {
  int value = 0;
  count<<<1, 1>>>();
  CUDA_OK(cudaThreadSynchronize());
  CUDA_OK(cudaMemcpyFromSymbol(&value, counter, sizeof value));
  return value;
}

int main() {
  cudaDeviceProp device;
  CUDA_OK(cudaGetDeviceProperties(&device, 0));
  int clock_rate = -1;
  CUDA_OK(cudaDeviceGetAttribute(&clock_rate, cudaDevAttrClockRate, 0));
  CHECK_EQ(device.clockRate, clock_rate);
  CHECK(device.deviceOverlap && !device.kernelExecTimeoutEnabled);
  CHECK_EQ(device.computeMode, cudaComputeModeDefault);

  size_t limit = 0;
  CUDA_OK(cudaThreadSetLimit(cudaLimitPrintfFifoSize, 1 << 16));
  CUDA_OK(cudaThreadGetLimit(&limit, cudaLimitPrintfFifoSize));
  CHECK_EQ(limit, 1 << 16);

  CHECK_EQ(counted(), 41);
  CHECK_EQ(counted(), 42);
  CUDA_OK(cudaThreadExit());
  CHECK_EQ(counted(), 41);
  puts("PASS");
}
