// Thread 0 keeps a reduction's result while the next reduction already fills the same array.
#include "../check.h"

__device__ void take_least(int* least, int other) {
  if (other < *least) *least = other;
}

template <bool kEveryThreadReads> __device__ void reduce(int* value, int own, int count) {
  __shared__ int slots[256];
  slots[own] = *value;
  __syncthreads();
  for (count /= 2; count > 0; count /= 2) {
    if (own < count) take_least(&slots[own], slots[own + count]);
    __syncthreads();
  }
  if (kEveryThreadReads || own == 0) *value = slots[0];
}

template <bool kEveryThreadReads> __global__ void two_minima(const int* in, int n, int* out) {
  int first = 0, second = 0;
  for (int i = threadIdx.x; i < n; i += blockDim.x) {
    take_least(&first, in[i]);
    take_least(&second, in[n + i]);
  }
  reduce<kEveryThreadReads>(&first, threadIdx.x, blockDim.x);
  reduce<kEveryThreadReads>(&second, threadIdx.x, blockDim.x);
  if (threadIdx.x != 0) return;
  out[0] = first;
  out[1] = second;
}

// Here every thread needs what it read, and the store goes to another element.
__global__ void tell_all(const int* in, int* out) {
  __shared__ int news[65];
  if (threadIdx.x == 0) news[0] = in[1];
  __syncthreads();
  const int heard = news[0];
  news[1 + threadIdx.x] = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = heard + news[64 - threadIdx.x];
}

int main() {
  const int* in = upload(std::vector<int>{-1, -7, -2, -30, -20, -90});
  for (auto kernel : {two_minima<false>, two_minima<true>}) {
    int* out = device_array<int>(2);
    kernel<<<1, 256>>>(in, 3, out);
    CHECK_ALL(download(out, 2), (std::vector<int>{-7, -90}));
  }
  int* out = device_array<int>(64);
  tell_all<<<1, 64>>>(in, out);
  const std::vector<int> got = download(out, 64);
  for (int i = 0; i < 64; ++i) CHECK_EQ(got[i], 56 - i);
  puts("PASS");
}
