// A memory space on a parameter is ignored.
#include "expect.h"

__device__ void store(__device__ int* out, __constant__ int value) { *out = value; }
__global__ void six(int* out) { store(out, 6); }

int main() {
  EXPECT(result_of(six) == 6);
  puts("PASS");
}
