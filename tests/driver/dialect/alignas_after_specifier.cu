// alignas may follow __shared__, __device__ and __constant__.
#include "expect.h"

__device__ alignas(64) char bytes[3];
__global__ void misalignment(int* out) {
  __shared__ char before[3];
  __shared__ alignas(32) char tile[32];
  before[0] = tile[0] = 0;
  *out = size_t(tile) % 32 + size_t(bytes) % 64 + before[0];
}

int main() {
  EXPECT(result_of(misalignment) == 0);
  puts("PASS");
}
