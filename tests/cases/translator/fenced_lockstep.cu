// Old code keeps a warp in step with __threadfence_block in place of volatile.
#include "../check.h"

__global__ void running_sums(const int* in, int* out) {
  __shared__ int rows[2][48];
  const int lane = threadIdx.x % 32;
  int* own = &rows[threadIdx.x / 32][16 + lane];
  own[-16] = 0;
  __threadfence_block();
  *own = in[threadIdx.x];
  for (int gap = 1; gap < 32; gap *= 2) {
    __threadfence_block();
    *own += own[-gap];
  }
  __threadfence_block();
  out[threadIdx.x] = rows[threadIdx.x / 32][47 - lane];
}

int main() {
  const std::vector<int> in = sample<int>(64, 1, 99);
  std::vector<int> want(64);
  for (int i = 0; i < 64; ++i)
    for (int j = i / 32 * 32; j <= (i ^ 31); ++j) want[i] += in[j];
  int* out = device_array<int>(64);
  running_sums<<<1, 64>>>(upload(in), out);
  CHECK_ALL(download(out, 64), want);
  puts("PASS");
}
