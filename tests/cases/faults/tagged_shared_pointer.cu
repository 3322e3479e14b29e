// A pointer that is shared or global at run time may be published as an integer by atomicExch, and
// then be loaded as a pointer, compared and followed by another thread of the block.
#include "../check.h"

__global__ void publish(int *spill, void *slots, int *out) {
  __shared__ int fast[32];
  int t = threadIdx.x;
  int *mine = t % 2 ? &fast[t] : &spill[t];
  *mine = 100 + t;
  atomicExch((unsigned long long *)slots + t, (unsigned long long)mine);
  __syncthreads();
  int *theirs = ((int **)slots)[31 - t];
  out[t] = theirs == &fast[31 - t] ? -*theirs : *theirs;
}

const int kWays = 7;

// `words` and `pointers` are one buffer.
__global__ void other_ways(int *spill, size_t *words, int **pointers, int *out) {
  __shared__ int fast[32];
  __shared__ unsigned long long board[32];
  const int t = threadIdx.x;
  int own = 100 + t;
  int *mine = t % 2 ? &fast[t] : &spill[t];
  *mine = own;
  words[t] = (size_t)mine;
  board[t] = 0;
  atomicCAS(&board[t], 0, (unsigned long long)mine);
  __syncthreads();
  out += t * kWays;
  out[0] = *pointers[t];
  out[1] = *(int *)board[t];
  size_t copied;
  int *to_own = &own;
  memcpy(&copied, &to_own, sizeof copied);
  out[2] = *(int *)copied;
  const int *passed = (int *)__shfl_xor_sync(0xffffffffu, (unsigned long long)mine, 1);
  out[3] = (*passed - 100 ^ 1) + 100;
  const size_t marked = (size_t)mine | 1;
  out[4] = *(int *)(marked & ~size_t(1));
  const unsigned halves[2] = {unsigned((size_t)mine), unsigned((size_t)mine >> 32)};
  out[5] = *(int *)((size_t)halves[1] << 32 | halves[0]);
  const bool agree = (words[t] == (size_t)&fast[t]) == (t % 2) && (size_t)mine % 4 == 0 &&
                     (t % 2 == 0 || pointers[t] - fast == t);
  out[6] = agree && (long long)to_own > 0 ? own : 0;
  __syncthreads();
  words[t] = 0;
}

int main() {
  int *out = device_array<int>(32);
  publish<<<1, 32>>>(device_array<int>(32), device_array<int *>(32), out);
  std::vector<int> want(32);
  for (int t = 0; t < 32; ++t) want[t] = (t % 2 ? 1 : -1) * (131 - t);
  CHECK_ALL(download(out, 32), want);

  out = device_array<int>(32 * kWays);
  size_t *words = device_array<size_t>(32);
  other_ways<<<1, 32>>>(device_array<int>(32), words, (int **)words, out);
  want.clear();
  for (int t = 0; t < 32; ++t) want.insert(want.end(), kWays, 100 + t);
  CHECK_ALL(download(out, 32 * kWays), want);
  puts("PASS");
}
