// The macros by which programs recognise nvcc and its two passes.
#include "expect.h"

#if !defined(__CUDACC__) || !defined(__NVCC__) || __CUDACC_VER_MAJOR__ < 12
#error not nvcc
#endif

__host__ __device__ int architecture() {
#ifdef __CUDA_ARCH__
  return __CUDA_ARCH__;
#else
  return 0;
#endif
}
__global__ void report(int* out) { *out = architecture(); }

int main() {
  EXPECT(architecture() == 0 && result_of(report) >= 700);
  puts("PASS");
}
