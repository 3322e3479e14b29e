// A program whose kernels are replaced by those that `cuport translate` prints. The test gives the
// initializers the names of the empty kernels here, so that the program can launch them.
#include "../cases/check.h"

struct Tap {
  char tag;
  float weight;
  short2 at;
};

struct Chain {
  const int *next;
  long count;
};

__constant__ float weights[4] = {0.25f, -0.5f, 1e-40f};
__device__ Tap taps[2] = {{'a', 2.5f, {1, -2}}, {'b'}};
// Too large for constant memory.
__device__ int large[20000] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, -18};
__device__ Chain chain = {&large[3], 7};
__device__ int zero;

__global__ void read_all(float *out) {
  *out = weights[threadIdx.x] + taps[0].weight + *chain.next + large[17] + zero;
}

__global__ void two_views(float *real, int *bits, float *out) {
  *real = 1.0f;
  *bits = 0x40000000;
  *out = *real;
}

struct Views {
  float *real;
  int *bits;
};

__global__ void two_views_in_struct(Views views, float *out) {
  *views.real = 1.0f;
  *views.bits = 0x40400000;
  *out = *views.real;
}

#ifdef WITH_SETTERS
__global__ void set_weights(float *weights) {}
__global__ void set_taps(Tap *taps) {}
__global__ void set_large(int *large) {}
__global__ void set_chain(size_t *chain, void *large) {}

void check_initializers() {
  float *own_weights = device_array<float>(4);
  set_weights<<<1, 1>>>(own_weights);
  CHECK_ALL(download(own_weights, 4), (std::vector<float>{0.25f, -0.5f, 1e-40f, 0}));
  Tap *own_taps = device_array<Tap>(2);
  set_taps<<<1, 1>>>(own_taps);
  const auto got = download(own_taps, 2);
  CHECK(got[0].weight == 2.5f && got[0].at.y == -2 && got[1].tag == 'b' && got[1].weight == 0);
  int *own_large = device_array<int>(20000);
  set_large<<<1, 1>>>(own_large);
  std::vector<int> want(20000);
  CUDA_OK(cudaMemcpyFromSymbol(want.data(), large, sizeof large));
  CHECK_ALL(download(own_large, 20000), want);
  size_t *own_chain = device_array<size_t>(2);
  set_chain<<<1, 1>>>(own_chain, own_large);
  CHECK_ALL(download(own_chain, 2), (std::vector<size_t>{size_t(own_large + 3), 7}));
}
#endif

int main() {
  float *both = device_array<float>(1), *out = device_array<float>(3);
  read_all<<<1, 1>>>(out);
  two_views<<<1, 1>>>(both, (int *)both, out + 1);
  two_views_in_struct<<<1, 1>>>({both, (int *)both}, out + 2);
  CHECK_ALL(download(out, 3), (std::vector<float>{-11.25f, 2, 3}));
#ifdef WITH_SETTERS
  check_initializers();
#endif
  puts("PASS");
}
