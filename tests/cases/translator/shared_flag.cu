// A shared variable that every thread sets before it reads is still one variable for the block.
#include "../check.h"

__global__ void any_negative(const int* in, int* out) {
  __shared__ int found;
  __shared__ int pair[2];
  found = 0;
  for (int i = 0; i < 2; ++i) pair[i] = 0;
  __syncthreads();
  if (in[threadIdx.x] < 0) found = pair[1] = 1;
  __syncthreads();
  out[threadIdx.x] = found + 2 * pair[1] + pair[0];
}

int main() {
  std::vector<int> in(64);
  in[2] = -1;
  int* out = device_array<int>(64);
  any_negative<<<1, 64>>>(upload(in), out);
  CHECK_ALL(download(out, 64), std::vector<int>(64, 3));
  puts("PASS");
}
