// flags: --extended-lambda
// The host compiler makes the stubs and Clang the kernels. They must agree on which instance is
// which, and on what lies where in a closure.
#include "../check.h"

template <class F> struct Padded {
  F function;
  int after;
};

template <class F> __global__ void call(int* out, Padded<F> padded) {
  *out = padded.function(1) + padded.after;
}

template <class F> int result(F function) {
  int* out = device_array<int>(1);
  call<<<1, 1>>>(out, Padded<F>{function, 1000});
  return download(out, 1)[0] - 1000;
}

template <class T> int in_template(T first, char second) {
  const int constant = 7;
  constexpr int size = sizeof(T);
  return result([=] __device__(int x) { return int(second * x + first + constant + size); }) +
         result([=] __host__ __device__(int x) { return int(constant * first + second + x); });
}

#define ADDING(n) result([=] __device__(int x) { return x + n; })
#define LAUNCH(kernel, ...) kernel<<<1, 1>>>(__VA_ARGS__)
#define DEFINE_KERNEL(name, value)                                                                 \
  __global__ void name(int* out) { *out = value; }

DEFINE_KERNEL(eleven, 11)
DEFINE_KERNEL(twelve, 12)

enum class Mode { Add, Multiply };
template <Mode kMode, int kBy, class... T> __global__ void fold(int* out, T... values) {
  *out = kMode == Mode::Add ? (kBy + ... + values) : (kBy * ... * values);
}

namespace {
struct Hidden {
  __device__ int operator()(int x) const { return x + 40; }
};
} // namespace

struct Owner {
  int run() {
    return result([*this] __device__(int x) { return value + x; });
  }
  int value = 5;
};

// As in Thrust, the host has a definition of its own.
#ifdef __CUDA_ARCH__
template <class Agent, class... T> __global__ void agent(T... values) { Agent::run(values...); }
#else
template <class, class... T> __global__ void agent(T...) {}
#endif

namespace library {
template <int> struct Store;
} // namespace library
#define LIBRARY ::library
template <> struct ::library::Store<1> {
  __device__ static void run(int* out) { *out = 21; }
};
template <> struct LIBRARY::Store<2> {
  __device__ static void run(int* out) { *out = 22; }
};

__global__ void overloaded(int* out, int) { *out = 1; }
__global__ void overloaded(int* out, float) { *out = 2; }

template <class T>
__global__ void restricted(T* __restrict__ out, const T* const __restrict__ in, const T add) {
  *out = *in + add;
}

int main() {
  char small = 2;
  double large = 30;
  int middle = 400;
  const int constant = 5;
  CHECK_EQ(result([=] __device__(int x) { return middle + small + int(large) + x; }), 433);
  CHECK_EQ(result([=] __host__ __device__(int x) { return constant + int(large) + small * x; }), 37);
  CHECK_EQ(result([large, small] __device__(int x) -> int { return large - small - x; }), 27);
  CHECK_EQ(result([=, sum = small + middle] __device__(int x) { return sum + small + x; }), 405);
  CHECK_EQ(result([=] __device__(auto x) { return small + middle + x; }), 403);
  const auto inner = [=] __device__(int x) { return x * middle + small; };
  CHECK_EQ(result([=] __device__(int x) { return inner(x) + small; }), 404);
  CHECK_EQ(ADDING(small) + 10 * ADDING(middle), 4013);
  CHECK_EQ(in_template(3, 2), 16 + 24);
  CHECK_EQ(in_template(4.0, 1), 20 + 30);
  CHECK_EQ(result(Hidden()), 41);
  CHECK_EQ(Owner().run(), 6);

  int* out = device_array<int>(9);
  LAUNCH(eleven, out);
  LAUNCH(twelve, out + 1);
  fold<Mode::Add, -1><<<1, 1>>>(out + 2, 3, char(4));
  LAUNCH((fold<Mode::Multiply, 2>), out + 3, 3, 4L);
  overloaded<<<1, 1>>>(out + 4, 0);
  overloaded<<<1, 1>>>(out + 5, 0.0f);
  restricted<<<1, 1>>>(out + 6, out, 2);
  agent<library::Store<1>><<<1, 1>>>(out + 7);
  agent<library::Store<2>><<<1, 1>>>(out + 8);
  CHECK_ALL(download(out, 9), std::vector<int>({11, 12, 6, 24, 1, 2, 13, 21, 22}));
  puts("PASS");
}
