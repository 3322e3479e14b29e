// What library.cu and more.cu define, and main.cu uses.
#pragma once

struct Hidden;
struct Span {
  float* data;
  int size;
};

struct Counter {
  __device__ explicit Counter(int start);
  __device__ ~Counter();
  __device__ int next();
  __device__ int constant() const;
  int value;
};

extern __device__ int calls;
extern __device__ int* to_calls;
extern __device__ float table[];
extern __constant__ float weights[4];
extern __managed__ int visits;
extern __shared__ int tile[64];

__device__ float sum(Span span);
__device__ const int& larger(const int& a, const int& b);
__device__ Counter counter_from(int start);
__device__ Hidden* hidden();
__device__ int reveal(const Hidden* hidden);
__device__ int mirrored(int value);
__device__ int dynamic_first();
__device__ int next_ticket();
__device__ int private_value();
__device__ void greet(int number);
template <class T> __device__ T twice(T value);
extern "C" __device__ int plain(int value);

using Operation = int (*)(int);
__device__ int negated(int value);
__device__ Operation private_operation();
__device__ int apply(Operation operation, int value);

inline __device__ int& common() {
  static int value;
  return value;
}
__device__ void bump_common();

__global__ void read_state(int* out);
