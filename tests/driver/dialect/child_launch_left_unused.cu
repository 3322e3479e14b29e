// flags: -rdc=true
// A kernel that launches another kernel costs nothing to the file's other kernels: a program that
// takes the flat path builds and runs.
#include "../../cases/check.h"

__global__ void fill(int *out, int value) { out[threadIdx.x] = value + threadIdx.x; }

__global__ void fill_by_children(int *out) { fill<<<1, 4>>>(out + 4 * threadIdx.x, 4 * threadIdx.x); }

int main(int argc, char **) {
  int *out = device_array<int>(8);
  if (argc > 1)
    fill_by_children<<<1, 2>>>(out);
  else
    fill<<<1, 8>>>(out, 0);
  CHECK_ALL(download(out, 8), (std::vector<int>{0, 1, 2, 3, 4, 5, 6, 7}));
  puts("PASS");
}
