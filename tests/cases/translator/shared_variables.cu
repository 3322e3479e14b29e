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

// Stores through pointers that change places are seen under the arrays' own names.
__global__ void ping_pong(int* out, int rounds) {
  __shared__ int a[16], b[16];
  const int t = threadIdx.x;
  if (t < 16) a[t] = t, b[t] = 100 + t;
  __syncthreads();
  int *from = nullptr, *to = b;
  if (rounds > 0) from = a;
  for (int round = 0; round < rounds; ++round) {
    if (t == 0) to[5] = from[4] + 1;
    __syncthreads();
    int* other = from;
    from = to;
    to = other;
  }
  if (t == 0) out[0] = a[5], out[1] = b[5];
}

int main() {
  std::vector<int> in(64);
  in[2] = -1;
  int* out = device_array<int>(64);
  any_negative<<<1, 64>>>(upload(in), out);
  CHECK_ALL(download(out, 64), std::vector<int>(64, 3));
  ping_pong<<<1, 96>>>(out, 3);
  CHECK_ALL(download(out, 2), (std::vector<int>{105, 5}));
  puts("PASS");
}
