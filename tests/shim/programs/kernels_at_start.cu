// Under CUDA_MODULE_LOADING=EAGER, the first call that uses the device builds every kernel.
#include "../../cases/check.h"

template <int kTerm> __global__ void add(int* out) { *out += kTerm; }

// cuport refuses this one, which must not disturb the others.
__device__ int depth(int n) { _Complex int z = n; return __real__ (z * z); }
__global__ void never_launched(int* out) { *out = depth(*out); }

int main() {
  for (int round = 0; round < 2; ++round) {
    int* out = device_array<int>(1, 0);
    fputs("the clock starts\n", stderr);
    add<1><<<1, 1>>>(out);
    add<2><<<1, 1>>>(out);
    add<4><<<1, 1>>>(out);
    CHECK_EQ(download(out, 1)[0], 7);
    CUDA_OK(cudaDeviceReset());
  }
  puts("PASS");
}
