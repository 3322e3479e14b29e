// `restrict` hides neither another thread's store from a barrier, nor a variable from its address.
#include "../check.h"

constexpr int kThreads = 64, kRounds = 5;

__device__ int left[kThreads], right[kThreads], total;
__device__ const int steps[4] = {1, 2, 3, 4};

// Each round a thread reads again the place that it read before, which its neighbour has changed.
__device__ void pass_on(int *a, int *b, int rounds) {
  const int own = threadIdx.x, next = (own + 1) % kThreads;
  a[own] = own, b[own] = 0;
  for (int round = 0; round < rounds; ++round) {
    __syncthreads();
    const int value = a[own];
    b[own] += value;
    __syncthreads();
    a[next] = value + steps[round % 4];
  }
}
__global__ void through_parameters(int *__restrict__ a, int *__restrict__ b, int rounds) {
  pass_on(a, b, rounds);
}
__global__ void through_variables(int rounds) { pass_on(left, right, rounds); }

__global__ void through_address(int *address) {
  total = 1;
  *address = 2;
  left[0] = total;
}
__global__ void through_stored_address(int **__restrict__ addresses) {
  total = 3;
  **addresses = 4;
  left[0] = total;
}

struct Holder {
  int *address;
};
__global__ void through_member(Holder holder) {
  total = 5;
  *holder.address = 6;
  left[0] = total;
}

// The lanes of a warp run in step, so each reads what its neighbour has just stored.
__global__ void in_step(int *__restrict__ a, int *__restrict__ sums) {
  const int own = threadIdx.x;
  a[own] = own;
  a[(own + 1) % 32] += 100;
  sums[own] = a[own];
}

template <class T> int *address_of(T &variable) {
  void *address = nullptr;
  CUDA_OK(cudaGetSymbolAddress(&address, variable));
  return (int *)address;
}

int main() {
  const int added[kRounds] = {0, 1, 3, 6, 10};
  std::vector<int> want(kThreads);
  for (int own = 0; own < kThreads; ++own)
    for (int round = 0; round < kRounds; ++round)
      want[own] += (own - round + kThreads) % kThreads + added[round];
  int *a = device_array<int>(kThreads), *b = device_array<int>(kThreads);
  through_parameters<<<1, kThreads>>>(a, b, kRounds);
  CHECK_ALL(download(b, kThreads), want);
  through_variables<<<1, kThreads>>>(kRounds);
  CHECK_ALL(download(address_of(right), kThreads), want);

  through_address<<<1, 1>>>(address_of(total));
  CHECK_EQ(download(address_of(left), 1)[0], 2);
  through_stored_address<<<1, 1>>>(upload(std::vector<int *>{address_of(total)}));
  CHECK_EQ(download(address_of(left), 1)[0], 4);
  through_member<<<1, 1>>>({address_of(total)});
  CHECK_EQ(download(address_of(left), 1)[0], 6);

  in_step<<<1, 32>>>(a, b);
  want.resize(32);
  for (int own = 0; own < 32; ++own) want[own] = own + 100;
  CHECK_ALL(download(b, 32), want);
  puts("PASS");
}
