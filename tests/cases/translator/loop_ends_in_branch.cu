// Loops that hold a barrier and end in a branch that only one thread takes.
#include "../check.h"

__global__ void endless(int* out, int rounds) {
  int mine = 0, round = 0;
  while (true) {
    __syncthreads();
    if (++round > rounds) break;
    __syncthreads();
    if (threadIdx.x == round) mine = atomicAdd(out + 64, 1) + 1;
  }
  out[threadIdx.x] = mine;
}

__global__ void skipping(int* out, int rounds) {
  int mine = 0, round = 0;
  while (round++ < rounds) {
    __syncthreads();
    if (threadIdx.x != round) continue;
    mine = atomicAdd(out + 64, 1) + 1;
  }
  out[threadIdx.x] = mine;
}

__global__ void counted(int* out, int rounds) {
  int mine = 0;
  for (int round = 0; round < rounds; ++round) {
    __syncthreads();
    if (threadIdx.x == round + 1) mine = atomicAdd(out + 64, 1) + 1;
  }
  out[threadIdx.x] = mine;
}

int main() {
  std::vector<int> want(65);
  for (int t = 1; t <= 10; ++t) want[t] = want[64] = t;
  for (auto kernel : {endless, skipping, counted}) {
    int* out = device_array<int>(65, 0);
    kernel<<<1, 64>>>(out, 10);
    CHECK_ALL(download(out, 65), want);
  }
  puts("PASS");
}
