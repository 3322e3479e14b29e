// A __shared__ object may have a constructor, which does not run.
#include "expect.h"

struct Sum {
  __device__ Sum() : value(-1) {}
  int value;
};

__global__ void gather(int* out) {
  __shared__ Sum sums[4];
  __shared__ Sum last;
  sums[threadIdx.x].value = threadIdx.x + 1;
  if (threadIdx.x == 3) last.value = 100;
  __syncthreads();
  out[threadIdx.x] = sums[1].value + sums[3].value + last.value;
}

int main() {
  EXPECT(result_of(gather, 4) == 106);
  puts("PASS");
}
