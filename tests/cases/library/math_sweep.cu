// The functions that cuport computes itself on NVIDIA's cards, over their whole range and at every
// pair of special values. An argument gives the number of points.
#include "../check.h"
#include <algorithm>
#include <cstring>
#include <limits>
#include <random>

using Exact = long double;

template <class T> __device__ T sine_of_both(T x, bool wants_cosine) {
  T sine, cosine;
  sincos(x, &sine, &cosine);
  return wants_cosine ? cosine : sine;
}

// X(device expression, exact value, CUDA's bound for float, for double, OpenCL's), in ulps.
#define FUNCTIONS(X)                                                                               \
  X(sin(x), sinl(x), 2, 2, 4)                                                                      \
  X(cos(x), cosl(x), 2, 2, 4)                                                                      \
  X(sine_of_both(x, false), sinl(x), 2, 2, 4)                                                      \
  X(sine_of_both(x, true), cosl(x), 2, 2, 4)                                                       \
  X(pow(x, y), powl(x, y), 4, 2, 16)                                                               \
  X(atan(x), atanl(x), 2, 2, 5)                                                                    \
  X(atan2(x, y), atan2l(x, y), 3, 2, 6)                                                            \
  X(erfc(x), erfcl(x), 4, 5, 16)                                                                   \
  X(hypot(x, y), hypotl(x, y), 3, 2, 4)
constexpr int kFunctions = 9;

template <class T> __global__ void evaluate(const T* xs, const T* ys, T* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const T x = xs[i], y = ys[i];
#define ON_DEVICE(device, ...) out[i] = device, i += n;
  FUNCTIONS(ON_DEVICE)
}

template <class T> void make_points(int count, std::vector<T>& xs, std::vector<T>& ys) {
  using Limits = std::numeric_limits<T>;
  std::vector<T> special = {0, Limits::min(), 0.5, 1, 2, 3, 1e10, Limits::infinity(), NAN};
  for (T value : std::vector<T>(special)) special.push_back(-value);
  for (T x : special)
    for (T y : special) xs.push_back(x), ys.push_back(y);
  std::mt19937 random(5);
  const auto upto = [&](double most) { return std::uniform_real_distribution(-most, most)(random); };
  const double octaves = Limits::max_exponent - 3;
  for (int i = 0; i < count; ++i) {
    const T xs_of_each_kind[] = {T(upto(2)), T(upto(12)), T(exp2(upto(40))), T(exp2(upto(octaves))),
                                 T(rint(upto(1e3)) * M_PI_2)};
    const T x = xs_of_each_kind[i % 5];
    // The second of these gives powers of every size.
    const T ys_of_each_kind[] = {T(upto(5)), T(upto(octaves) / log2(fabs(x))), T(rint(upto(9)))};
    xs.push_back(x), ys.push_back(ys_of_each_kind[i % 3]);
  }
}

template <class T> Exact ulps_between(T got, Exact want) {
  using Limits = std::numeric_limits<T>;
  if (want != want || want == 0 || std::isinf(T(want))) {
    const bool is_same = got == T(want) && std::signbit(got) == std::signbit(want);
    return is_same || (got != got && want != want) ? 0 : INFINITY;
  }
  const Exact unit = Limits::epsilon() * std::max<Exact>(exp2l(logbl(want)), Limits::min());
  return got != got ? INFINITY : fabsl(got - want) / unit;
}

template <class T> bool is_accurate(int count, bool is_strict) {
  std::vector<T> xs, ys;
  make_points(count, xs, ys);
  const int n = xs.size();
  T* out = device_array<T>(n * kFunctions);
  evaluate<<<(n + 63) / 64, 64>>>(upload(xs), upload(ys), out, n);
  const std::vector<T> got = download(out, n * kFunctions);

  bool passed = true;
  size_t next = 0;
  const auto check = [&](const char* name, Exact (*exact)(Exact, Exact), int bound) {
    Exact worst = 0;
    int at = 0;
    for (int i = 0; i < n; ++i)
      if (const Exact error = ulps_between(got[next++], exact(xs[i], ys[i])); error > worst)
        worst = error, at = i;
    // A bound counts from the correctly rounded result.
    const bool holds = worst <= bound + 0.5;
    printf("%s %s of %zu bytes: %.2Lf ulps at %a, %a\n", holds ? "ok" : "FAIL", name, sizeof(T),
           worst, double(xs[at]), double(ys[at]));
    passed &= holds;
  };
#define CHECK_POINTS(device, exact, for_float, for_double, loose)                                  \
  check(#device, [](Exact x, Exact y) -> Exact { return exact; },                                  \
        !is_strict ? loose : sizeof(T) == 4 ? for_float : for_double);
  FUNCTIONS(CHECK_POINTS)
  return passed;
}

int main(int argc, char** argv) {
  cudaDeviceProp device;
  CUDA_OK(cudaGetDeviceProperties(&device, 0));
  const bool is_strict = strstr(device.name, "NVIDIA") || getenv("CUPORT_KERNELS");
  const int count = argc > 1 ? atoi(argv[1]) : is_strict ? 100000 : 300;
  const bool passed = is_accurate<float>(count, is_strict) & is_accurate<double>(count, is_strict);
  CHECK(passed);
  puts("PASS");
}
