// cuport only: a vote whose mask lacks the voter traps on an H100, yet scans are written so.
#include "../check.h"

__global__ void count_earlier(const int* in, int* out) {
  const unsigned earlier = (1u << threadIdx.x % 32) - 1;
  out[threadIdx.x] = __popc(__ballot_sync(earlier, in[threadIdx.x] > 0));
}

int main() {
  const std::vector<int> in = sample<int>(64, -3, 3);
  std::vector<int> want(64);
  for (int i = 0; i < 64; ++i)
    for (int j = i / 32 * 32; j < i; ++j) want[i] += in[j] > 0;
  int* out = device_array<int>(64);
  count_earlier<<<1, 64>>>(upload(in), out);
  CHECK_ALL(download(out, 64), want);
  puts("PASS");
}
