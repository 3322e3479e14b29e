// Device functions are passed by name, kept in tables, and handed round by the host.
// verify: 2 trapped in the original
#include "../check.h"

using Operation = int (*)(int, int);

__device__ int add(int a, int b) { return a + b; }
__device__ int subtract(int a, int b) { return a - b; }
__device__ int multiply(int a, int b) { return a * b; }
__device__ void negate(int& value) { value = -value; }

__device__ Operation table[] = {add, &subtract};
__device__ Operation chosen = multiply;

template <class Op> __device__ int fold(const int* values, Op op) { return op(values[0], values[1]); }
template <class Op> __device__ void apply(int& value, Op&& op) { op(value); }

__global__ void calculate(const int* in, int* out, Operation given) {
  const int t = threadIdx.x;
  const Operation smaller = [](int a, int b) { return a < b ? a : b; };
  out[t] = (*table[t])(in[0], in[1]);
  out[2 + t] = fold(in, t ? smaller : add);
  out[4 + t] = given && given != add ? given(in[0], in[1]) : 0;
  apply(out[4 + t], negate);
}

// The math library's functions have no bodies, but they have addresses.
__device__ float (*roundings[])(float) = {floorf, ceilf};
template <class T> __device__ T twice(T (*function)(T), T x) { return function(function(x)); }

__global__ void use_library(float* out, double x) {
  const int t = threadIdx.x;
  out[t] = roundings[t](x + 0.5);
  out[2 + t] = twice<double>(t ? (double (*)(double))sqrt : (double (*)(double))fabs, x);
}

// A method may be chosen by a template's argument.
struct Scale {
  int factor;
  __device__ int times(int x) const { return factor * x; }
  __device__ virtual int apply(int x) const { return x; }
};
struct Tag {
  __device__ virtual int tag() const { return 0; }
};
struct Shift : Tag, Scale {
  __device__ int apply(int x) const override { return x + factor; }
};

template <int (Scale::*kMethod)(int) const> __global__ void use_method(int* out) {
  Shift shift;
  shift.factor = 3;
  const Scale* scale = &shift;
  out[0] = (shift.*kMethod)(5), out[1] = (scale->*kMethod)(7);
}

int main() {
  int* results = device_array<int>(4);
  use_method<&Scale::times><<<1, 1>>>(results);
  use_method<&Scale::apply><<<1, 1>>>(results + 2);
  CHECK_ALL(download(results, 4), (std::vector<int>{15, 21, 8, 10}));
  float* reals = device_array<float>(4);
  use_library<<<1, 2>>>(reals, 16);
  CHECK_ALL(download(reals, 4), (std::vector<float>{16, 17, 16, 2}));
  Operation given;
  CUDA_OK(cudaMemcpyFromSymbol(&given, chosen, sizeof given));
  int* out = device_array<int>(6);
  calculate<<<1, 2>>>(upload(std::vector<int>{7, 3}), out, given);
  CHECK_ALL(download(out, 6), (std::vector<int>{10, 4, 10, 3, -21, -21}));
  // A pointer that names no function fails the launch.
  calculate<<<1, 2>>>(out, out, reinterpret_cast<Operation>(8));
  CHECK(cudaDeviceSynchronize() != cudaSuccess);
  puts("PASS");
}
