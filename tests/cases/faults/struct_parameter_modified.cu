// A struct of plain numbers that is passed by value is each thread's own copy, which it may change.
#include "../check.h"

struct Settings {
  int offsets[8];
  int scale;
};

__global__ void shift(Settings settings, int *out) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  settings.offsets[t % 8] += t;
  settings.scale += 1;
  int sum = 0;
  for (int i = 0; i < 8; ++i) sum += settings.offsets[i];
  out[t] = sum * settings.scale;
}

struct Counter {
  int counts[8];
  __device__ int add(int at, int more) { return counts[at] += more; }
};

union Bytes {
  int words[8];
  char bytes[32];
};

template <class Function>
__global__ void other_ways(Counter counter, Bytes bytes, int4 quad, Function function, int *out) {
  const int t = threadIdx.x;
  memcpy(bytes.bytes + t % 8 * 4, &t, 4);
  (&quad.x)[t % 4] += t;
  counter.add(t % 8, t);
  __syncthreads();
  int sum = quad.x + quad.y + quad.z + quad.w + function(t);
  for (int i = 0; i < 8; ++i) sum += counter.counts[i] + bytes.words[i];
  out[t] = sum;
}

struct Adder {
  int total[5];
  __device__ int operator()(int more) { return total[more % 5] += more; }
};

int main() {
  int *out = device_array<int>(128);
  shift<<<2, 64>>>(Settings{{1, 2, 3, 4, 5, 6, 7, 8}, 2}, out);
  std::vector<int> want(128);
  for (int t = 0; t < 128; ++t) want[t] = (36 + t) * 3;
  CHECK_ALL(download(out, 128), want);

  other_ways<<<1, 128>>>(Counter{}, Bytes{}, int4{}, Adder{}, out);
  for (int t = 0; t < 128; ++t) want[t] = 4 * t;
  CHECK_ALL(download(out, 128), want);
  puts("PASS");
}
