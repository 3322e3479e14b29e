// A variable that starts alike in all threads, and that some change through a pointer in memory.
#include "../check.h"

// The word that a pragma in the support code needs.
#define on 1u

struct Holder {
  int list[3];
  int* target;
};

__global__ void through_member(int* out, int rounds) {
  int count = blockIdx.x;
  Holder holder = {{}, &count};
  __syncthreads();
  if (threadIdx.x % 4 != on) {
    Holder copy = holder;
    copy.list[threadIdx.x % 3] = 1;
    *copy.target += copy.list[threadIdx.x % 3];
    holder = copy;
  }
  while (rounds-- > 0) {
    __syncthreads();
    if (threadIdx.x == 100) holder.list[rounds] = 0;
  }
  __syncthreads();
  if (count % 2 == 0)
    out[threadIdx.x] = 10;
  else
    out[threadIdx.x] = 20 + holder.list[threadIdx.x % 3];
}

int main() {
  int* out = device_array<int>(8);
  through_member<<<1, 8>>>(out, 2);
  CHECK_ALL(download(out, 8), (std::vector<int>{21, 10, 21, 21, 21, 10, 21, 21}));
  puts("PASS");
}
