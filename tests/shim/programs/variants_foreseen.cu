// With sub-groups, this kernel is built for its block's shape. The source tells that shape, so even
// a first run builds the kernel before the clock starts.
#include "../../cases/check.h"

__global__ void swap_with_neighbour(int* values) {
  const int i = threadIdx.y * blockDim.x + threadIdx.x;
  values[i] = __shfl_xor_sync(~0u, i, 1);
}

int main() {
  dim3 block(32, 2);
  int* values = device_array<int>(64);
  fputs("the clock starts\n", stderr);
  swap_with_neighbour<<<1, block>>>(values);
  const std::vector<int> got = download(values, 64);
  for (int i = 0; i < 64; ++i) CHECK_EQ(got[i], i ^ 1);
  puts("PASS");
}
