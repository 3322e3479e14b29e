// flags: -Xcompiler -msse4.2
// Each pass compiles its own side of a __host__ __device__ function, whatever flags the host has.
#include "expect.h"

__device__ int on_device() { return __popc(7); }
int on_host() { return 5; }

__host__ __device__ int on_either() {
  printf("%s\n", "called");
#ifdef __CUDA_ARCH__
  return on_device();
#else
  return on_host();
#endif
}
__global__ void use(int* out) { *out = on_either(); }

int main() {
  EXPECT(result_of(use) == 3 && on_either() == 5);
  puts("PASS");
}
