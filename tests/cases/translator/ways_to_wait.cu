// The first thread of a block waits for the last, in each of the ways that a loop can be written.
#include "../check.h"

struct Mailbox {
  int ready, message;
};

__device__ int peek(const int* word) { return *(const volatile int*)word; }
__device__ void peek_into(int& copy, const int* word) { copy = peek(word); }

template <int kWay> __device__ void await(int* ready) {
  if (kWay == 0) {
    int seen;
    do peek_into(seen, ready);
    while (!seen);
  }
  if (kWay == 1) {
  again:
    if (!peek(ready)) goto again;
  }
  if (kWay == 2)
    while (!*ready) __threadfence_block();
  if (kWay == 3)
    for (int tries = 0; tries < 1 << 26 && !atomicOr(ready, 0); ++tries) continue;
  if (kWay == 4)
    while (atomicAdd(ready, -1) < 1) atomicAdd(ready, 1);
  if (kWay == 5) {
    int tickets;
    do tickets = peek(ready);
    while (tickets == 0 || atomicCAS(ready, tickets, tickets - 1) != tickets);
  }
  if (kWay == 6)
    for (bool done = false; !done;)
      for (int i = 0; i < 2; ++i)
        if (((volatile int*)ready)[i] == 1) done = true;
  if (kWay == 7)
    while (!__any_sync(1, peek(ready))) continue;
}

template <int kWay> __global__ void hand_over(int* out) {
  __shared__ Mailbox box;
  if (threadIdx.x == 0) box = {0, 0};
  __syncthreads();
  if (threadIdx.x == 0) {
    await<kWay>(&box.ready);
    __threadfence_block();
    out[kWay] = peek(&box.message);
  } else if (threadIdx.x == blockDim.x - 1) {
    box.message = 40 + kWay;
    __threadfence_block();
    atomicAdd(&box.ready, 1);
  }
}

__global__ void take_turns(int* out) {
  __shared__ int serving, total;
  if (threadIdx.x == 0) serving = total = 0;
  __syncthreads();
  const int ticket = blockDim.x - 1 - threadIdx.x;
  while (peek(&serving) != ticket) continue;
  __threadfence_block();
  total = total * 3 % 1000 + threadIdx.x;
  __threadfence_block();
  atomicAdd(&serving, 1);
  __syncthreads();
  if (threadIdx.x == 0) *out = total;
}

int main() {
  int* out = device_array<int>(9);
  for (auto kernel : {hand_over<0>, hand_over<1>, hand_over<2>, hand_over<3>, hand_over<4>,
                      hand_over<5>, hand_over<6>, hand_over<7>})
    kernel<<<1, 64>>>(out);
  take_turns<<<1, 40>>>(out + 8);
  int total = 0;
  for (int t = 39; t >= 0; --t) total = total * 3 % 1000 + t;
  CHECK_ALL(download(out, 9), (std::vector<int>{40, 41, 42, 43, 44, 45, 46, 47, total}));
  puts("PASS");
}
