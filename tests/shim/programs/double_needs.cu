// A device without doubles refuses each kernel whose results depend on them, and others run them all.
#include "../../cases/check.h"

#include <unistd.h>

struct Sum {
  double total;
};

__global__ void inexact_literal(float *x) { *x = *x * 0.1; }
__global__ void inexact_comparison(float *x) { x[1] = *x < 0.1; }
__global__ void two_steps(float *x) { *x = *x * 3.0 - 1.0; }
__global__ void sum_of_powers(float *x) { *x = pow(x[0], 2) - pow(x[1], 2); }
__global__ void wide_integer(float *x) { *x = *(int *)x * 0.5; }
__global__ void member(float *x) { *(Sum *)x = Sum{2}; }
__global__ void negative_zero(float *x) { *(Sum *)x = Sum{-0.0}; }
__global__ void library(float *x) { *x = erfcxf(*x); }

int main() {
  int has_doubles = 0;
  CUDA_OK(cudaDeviceGetAttribute(&has_doubles, cudaDevAttrSingleToDoublePrecisionPerfRatio, 0));
  float *x = device_array<float>(2, 0);
  for (auto kernel : {inexact_literal, inexact_comparison, two_steps, sum_of_powers, wide_integer,
                      member, negative_zero, library}) {
    kernel<<<1, 1>>>(x);
    CHECK_EQ(cudaGetLastError(), has_doubles ? cudaSuccess : cudaErrorNoKernelImageForDevice);
  }
  CUDA_OK(cudaDeviceSynchronize());
  puts("PASS");
  fflush(stdout);
  _exit(0); // After a refused launch, an ordinary exit has status 1.
}
