// A function too long to inline gets the same __shared__ array from every call.
#include "../check.h"

constexpr int kThreads = 64;

#define STEP x = (x * 31u + tile[(i + x) % kThreads]) ^ (x >> 3);
#define FOUR(step) step step step step

__host__ __device__ unsigned stir(const unsigned *tile, unsigned i) {
  unsigned x = i;
  FOUR(FOUR(FOUR(STEP)))
  return x;
}

__global__ void stir_twice(const unsigned *in, unsigned *out) {
  __shared__ unsigned tile[kThreads];
  tile[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = stir(tile, threadIdx.x) + stir(tile, threadIdx.x + 7);
}

int main() {
  auto in = sample<unsigned>(kThreads, 1, 999);
  unsigned *out = device_array<unsigned>(kThreads);
  stir_twice<<<1, kThreads>>>(upload(in), out);
  std::vector<unsigned> want;
  for (unsigned t = 0; t < kThreads; ++t) want.push_back(stir(in.data(), t) + stir(in.data(), t + 7));
  CHECK_ALL(download(out, kThreads), want);
  puts("PASS");
}
