// flags: --expt-relaxed-constexpr
// The parts of the C++ library and the small CUDA headers that kernels use.
#include "../check.h"
#include <algorithm>
#include <array>
#include <cfloat>
#include <cstdint>
#include <cuComplex.h>
#include <cuda/atomic>
#include <cuda/std/cmath>
#include <cuda/std/limits>
#include <cuda/std/type_traits>
#include <device_launch_parameters.h>
#include <functional>
#include <math_constants.h>
#include <nvtx3/nvToolsExt.h>
#include <tuple>

__host__ __device__ void compute(float x, int n, double* out) {
  *out++ = std::sqrt(x * x) + std::abs(-x) + std::fabs(x) + std::abs(-n) + std::abs(-5000000000L);
  *out++ = std::pow(x, n) + std::floor(x) + std::fmod(x, 2.0f) + std::ldexp(x, n);
  *out++ = std::exp(n - 3) + std::fma(x, x, x) + std::copysign(x, -1.0f) + std::round(x);
  *out++ =
      std::isnan(x) + 2 * std::isfinite(x) + 4 * std::isinf(x / (n - 3)) + 8 * std::signbit(-x);
  *out++ = std::min(x, 2.0f) + std::max({1, n, 2}) + std::clamp(n, 5, 9);
  *out++ = std::numeric_limits<float>::lowest() + cuda::std::numeric_limits<short>::max();
  *out++ = cuda::std::is_same<decltype(std::cos(x)), float>::value + FLT_EPSILON + INT8_MAX;
  std::array<int, 3> numbers = {n, 2 * n, 3 * n};
  for (int& number : numbers) number = std::plus<int>()(number, numbers.size());
  const auto [low, high] = std::minmax(numbers[2], numbers[0]);
  const auto both = std::make_pair(low, std::make_tuple(x, high));
  *out++ = both.first * 100 + std::get<1>(both.second) + std::get<0>(both.second);
  int exponent = 0;
  float whole = 0;
  const float parts = std::frexp(x, &exponent) + std::modf(x, &whole);
  *out++ = parts + 10 * exponent + 100 * whole;
  std::uint32_t bits = 0;
  std::memcpy(&bits, &x, sizeof bits);
  *out++ = bits;
  const cuFloatComplex z =
      cuCdivf(cuCmulf(make_cuComplex(x, 1), make_cuComplex(4, -4)), cuConjf(make_cuComplex(1, 1)));
  *out++ = cuCrealf(z) * 100 + cuCimagf(z) + cuCabs(make_cuDoubleComplex(n, 4));
  *out++ = CUDART_PI_F + CUDART_SQRT_HALF + cuda::std::expf(x - 1.5f) + cuda::std::hypot(x, 6.0f);
}

__global__ void on_device(float x, int n, double* out) { compute(x, n, out); }

struct Totals {
  cuda::atomic<int, cuda::thread_scope_device> count;
  unsigned largest;
  double sum;
};

__global__ void total(Totals* totals) {
  ++totals->count;
  cuda::atomic_ref<unsigned>(totals->largest).fetch_max(threadIdx.x * 7 % 50);
  cuda::atomic_ref<double, cuda::thread_scope_device>(totals->sum)
      .fetch_add(0.5, cuda::memory_order_relaxed);
}

int main() {
  constexpr int kResults = 12;
  std::vector<double> want(kResults);
  nvtxRangePushA("compute");
  compute(2.5f, 3, want.data());
  nvtxRangePop();
  double* out = device_array<double>(kResults);
  on_device<<<1, 1>>>(2.5f, 3, out);
  const auto got = download(out, kResults);
  for (int i = 0; i < kResults; ++i) compare(got[i], want[i], 1e-5, "result", __LINE__, i);

  Totals* totals = device_array<Totals>(1, 0);
  total<<<3, 100>>>(totals);
  CHECK_ALL(download((int*)totals, 2), (std::vector<int>{300, 49}));
  CHECK_EQ(download(&totals->sum, 1)[0], 150);
  puts("PASS");
}
