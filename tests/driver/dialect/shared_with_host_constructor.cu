// A __shared__ object may have a type whose empty constructor and destructor are host functions.
#include "../../cases/check.h"

struct Tally {
  Tally() {}
  ~Tally() {}
  int sum;
};

__global__ void block_sums(const int *in, int *out) {
  __shared__ Tally tally;
  if (threadIdx.x == 0) tally.sum = 0;
  __syncthreads();
  atomicAdd(&tally.sum, in[blockIdx.x * blockDim.x + threadIdx.x]);
  __syncthreads();
  if (threadIdx.x == 0) out[blockIdx.x] = tally.sum;
}

int main() {
  const int blocks = 3, threads = 64;
  auto in = sample<int>(blocks * threads, -20, 20);
  std::vector<int> want(blocks);
  for (size_t i = 0; i < in.size(); ++i) want[i / threads] += in[i];
  int *out = device_array<int>(blocks);
  block_sums<<<blocks, threads>>>(upload(in), out);
  CHECK_ALL(download(out, blocks), want);
  puts("PASS");
}
