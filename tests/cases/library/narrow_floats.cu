// Half and bfloat16 arithmetic rounds once, over every bit pattern, alone and in pairs.
#include "../check.h"
#include <cuda_bf16.h>
#include <cuda_fp16.h>

constexpr int kCount = 1 << 16, kResults = 19;

template <class Real> __host__ __device__ Real from_bits(unsigned short bits) {
  Real value;
  memcpy((void*)&value, &bits, 2);
  return value;
}

template <class Real, class Pair> __global__ void compute(float* out) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  const Real a = from_bits<Real>(i), b = from_bits<Real>(i * 40503), c = from_bits<Real>(i * 9973);
  const Pair ab(a, b), bc(b, c), ca(c, a);
  const float results[kResults] = {a,
                                   a + b,
                                   __high2float(ab - bc),
                                   __low2float(__hmul2(ab, bc)),
                                   __hfma(a, b, c),
                                   __high2float(__hfma2(ab, bc, ca)),
                                   __hmax(a, b),
                                   float(a < b),
                                   Real(__fmul_rn(a, 1.0012207f)),
                                   Real(double(float(a)) * (1 + 0x1p-8 + 0x1p-40)),
                                   Real(int(i * i * 77)),
                                   __habs(-a),
                                   a / b,
                                   hrcp(a),
                                   hsqrt(a),
                                   __high2float(__hmin2_nan(ab, bc)),
                                   __hadd_sat(a, b),
                                   Real(int(i * 521) - 17000000),
                                   float(int(a))};
  for (int r = 0; r < kResults; ++r) out[i * kResults + r] = results[r];
}

// A format, described without the headers under test.
struct Format {
  int fraction_bits, bias;

  long double value(unsigned short bits) const {
    const int field = (bits & 0x7FFF) >> fraction_bits,
              fraction = bits & ((1 << fraction_bits) - 1);
    const long double sign = bits >> 15 ? -1 : 1;
    if (field == 2 * bias + 1) return fraction ? NAN : sign * INFINITY;
    return sign * ldexpl(fraction + (field ? 1 << fraction_bits : 0),
                         (field ? field : 1) - bias - fraction_bits);
  }

  // Rounds x + y, whose sum need not fit a long double.
  float round(long double x, long double y = 0) const {
    const long double sum = x + y, lost = fabsl(x) > fabsl(y) ? x - sum + y : y - sum + x;
    if (!std::isfinite(sum) || sum == 0) return sum;
    const int exponent = std::max(ilogbl(sum), 1 - bias) - fraction_bits;
    long double units = ldexpl(sum, -exponent);
    if (lost != 0 && units - floorl(units) == 0.5) units += copysignl(0.25, lost);
    const long double rounded = ldexpl(rintl(units), exponent);
    return fabsl(rounded) >= ldexpl(2, bias) ? sum * INFINITY : rounded;
  }
};

template <class Real, class Pair> void check_arithmetic(Format f) {
  float* out = device_array<float>(kCount * kResults);
  compute<Real, Pair><<<kCount / 256, 256>>>(out);
  const auto got = download(out, kCount * kResults);
  for (unsigned i = 0; i < kCount; ++i) {
    const long double a = f.value(i), b = f.value(i * 40503), c = f.value(i * 9973);
    const float want[kResults] = {float(a),
                                  f.round(a, b),
                                  f.round(b, -c),
                                  f.round(a * b),
                                  f.round(a * b, c),
                                  f.round(b * c, a),
                                  float(fmaxl(a, b)),
                                  float(a < b),
                                  f.round(float(a) * 1.0012207f),
                                  f.round(double(a) * (1 + 0x1p-8 + 0x1p-40)),
                                  f.round(int(i * i * 77)),
                                  float(fabsl(a)),
                                  f.round(a / b),
                                  f.round(1 / a),
                                  f.round(sqrtl(a)),
                                  std::isnan(b) || std::isnan(c) ? NAN : float(fminl(b, c)),
                                  f.round(fminl(fmaxl(f.round(a, b), 0), 1)),
                                  f.round(int(i * 521) - 17000000),
                                  std::isnan(a) ? 0 : float(truncl(fminl(fmaxl(a, -0x1p31), 0x1p31)))};
    for (int r = 0; r < kResults; ++r) {
      const float result = got[i * kResults + r];
      if (!std::isnan(result) || !std::isnan(want[r])) compare(result, want[r], 0, "result", r, i);
    }
    const float widened = from_bits<Real>(i);
    CHECK(std::isnan(a) ? std::isnan(widened) : float(Real(widened)) == a);
  }
}

template <class Real, class Pair>
__global__ void add_up(Real* singles, Pair* pair, Real* shuffled) {
  atomicAdd(singles + threadIdx.x % 2, Real(1 + int(threadIdx.x % 2)));
  atomicAdd(pair, Pair(Real(1), Real(-2)));
  shuffled[threadIdx.x] = hsqrt(__shfl_xor_sync(~0u, Real(int(threadIdx.x * threadIdx.x % 64)), 3));
}

template <class Real, class Pair> void check_cooperation() {
  Real* out = device_array<Real>(4 + 32, 0);
  add_up<<<1, 32>>>(out, (Pair*)(out + 2), out + 4);
  const auto got = download(out, 4 + 8);
  CHECK_ALL(std::vector<float>(got.begin(), got.end()),
            (std::vector<float>{16, 32, 32, -64, 3, 2, 1, 0, 7, 6, 5, 4}));
}

int main() {
  check_arithmetic<half, half2>({10, 15});
  check_arithmetic<nv_bfloat16, nv_bfloat162>({7, 127});
  check_cooperation<half, half2>();
  check_cooperation<nv_bfloat16, nv_bfloat162>();
  puts("PASS");
}
