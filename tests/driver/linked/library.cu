#include "library.cuh"

#include <stdio.h>

struct Hidden {
  int secret;
};
// main.cu has another struct, another variable and another function of each of these names.
struct Namesake {
  double wide;
  int value;
};
static __device__ int private_count = 5;
static __device__ int step(int value) { return value + 1000; }

__device__ int calls = 100;
__device__ float table[3] = {1, 2, 3};
__constant__ float weights[4] = {1, 1, 1, 1};
__managed__ int visits = 7;
__shared__ int tile[64];
static __device__ Hidden the_hidden = {77};

__device__ Counter::Counter(int start) : value(start) {}
__device__ Counter::~Counter() { ++calls; }
__device__ int Counter::next() { return ++value; }
__device__ int Counter::constant() const { return 9; }
__device__ Counter counter_from(int start) { return Counter(start); }

__device__ float sum(Span span) {
  float total = 0;
  for (int i = 0; i < span.size; ++i) total += span.data[i] * weights[i];
  return total;
}
__device__ const int& larger(const int& a, const int& b) { return a < b ? b : a; }
__device__ Hidden* hidden() { return &the_hidden; }
__device__ int reveal(const Hidden* hidden) { return hidden->secret; }

__device__ int mirrored(int value) {
  tile[threadIdx.x] = value;
  __syncthreads();
  return tile[31 - threadIdx.x];
}
__device__ int dynamic_first() {
  extern __shared__ int memory[];
  return memory[0];
}
__device__ int private_value() {
  const Namesake own{0.5, private_count++};
  return own.value;
}
__device__ void greet(int number) { printf("library %d\n", number); }
__device__ void bump_common() { common() += 10; }

template <class T> __device__ T twice(T value) { return value + value; }
template __device__ int twice<int>(int);
template __device__ float twice<float>(float);

__device__ int negated(int value) { return -plain(value); }
__device__ Operation private_operation() { return step; }
__device__ int apply(Operation operation, int value) { return operation(value); }

// It needs no other file, so it is translated at once, and still sees the same variables.
__global__ void read_state(int* out) {
  out[0] = calls;
  out[1] = private_count;
  out[2] = common();
}
