// A program may define warpSize itself at file scope, and use it as a constant on both sides.
#include "../../cases/check.h"

constexpr int warpSize = 32;

__global__ void warp_sums(const int *in, int *out) {
  int sum = in[threadIdx.x];
  for (int step = warpSize / 2; step > 0; step /= 2) sum += __shfl_down_sync(~0u, sum, step);
  if (threadIdx.x % warpSize == 0) out[threadIdx.x / warpSize] = sum;
}

int main() {
  const int warps = 4;
  auto in = sample<int>(warps * warpSize, -9, 9);
  std::vector<int> want(warps);
  for (size_t i = 0; i < in.size(); ++i) want[i / warpSize] += in[i];
  int *out = device_array<int>(warps);
  warp_sums<<<1, warps * warpSize>>>(upload(in), out);
  CHECK_ALL(download(out, warps), want);
  puts("PASS");
}
