// With sub-groups, this kernel is built for its block's shape, which only a launch tells. The
// next run knows that shape, and builds the kernel before the clock starts.
#include "../../cases/check.h"

__global__ void swap_with_neighbour(int* values) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  values[i] = __shfl_xor_sync(~0u, values[i] + i + 5, 1);
}

int main(int argc, char**) {
  constexpr int kCount = 2048;
  int* values = device_array<int>(kCount, 0);
  fputs("the clock starts\n", stderr);
  swap_with_neighbour<<<kCount / 64, 64 * argc>>>(values);
  const std::vector<int> got = download(values, kCount);
  for (int i = 0; i < kCount; ++i) CHECK_EQ(got[i], 5 + (i ^ 1));
  puts("PASS");
}
