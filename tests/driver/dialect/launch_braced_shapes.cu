// A launch's grid and block may be written as lists in braces.
#include "../../cases/check.h"

__global__ void number(int *out) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  out[y * gridDim.x * blockDim.x + x] = 100 * y + x;
}

int main() {
  const unsigned across = 3, down = 2, width = across * 8, height = down * 4;
  int *out = device_array<int>(width * height);
  number<<<{across, down}, {8, 4}>>>(out);
  auto got = download(out, width * height);
  for (unsigned i = 0; i < got.size(); ++i) CHECK_EQ(got[i], 100 * (i / width) + i % width);
  puts("PASS");
}
