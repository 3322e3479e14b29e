// Every function of the math library, in both precisions, against long double on the host.
#include "../check.h"
#include <limits>

using Exact = long double;
constexpr Exact kPi = 3.14159265358979323846264338327950288L;
constexpr int kPoints = 64, kBessel = -32;

// Solves f(x) = y for a monotonic f.
template <class Function> Exact inverse(Function f, Exact y) {
  Exact low = -40, high = 40;
  const bool rises = f(low) < f(high);
  for (int step = 0; step < 100; ++step)
    ((f((low + high) / 2) < y) == rises ? low : high) = (low + high) / 2;
  return low;
}
Exact normal(Exact x) { return erfcl(-x / sqrtl(2)) / 2; }

// X(device expression of x and y, exact value, lowest x, highest x, units in the last place).
// The bounds are the wider of CUDA's and OpenCL's. A negative one counts units of 1 instead.
#define FUNCTIONS(X)                                                                               \
  X(acos(x), acosl(x), -1, 1, 4)                                                                   \
  X(acosh(x), acoshl(x), 1, 90, 4)                                                                 \
  X(asin(x), asinl(x), -1, 1, 4)                                                                   \
  X(asinh(x), asinhl(x), -9, 9, 4)                                                                 \
  X(atan2(x, y), atan2l(x, y), -9, 9, 6)                                                           \
  X(atanh(x), atanhl(x), -1, 1, 5)                                                                 \
  X(cbrt(x), cbrtl(x), -99, 99, 2)                                                                 \
  X(rcbrt(x), 1 / cbrtl(x), -99, 99, 3)                                                            \
  X(rsqrt(x), 1 / sqrtl(x), 0, 99, 2)                                                              \
  X(cosh(x), coshl(x), -9, 9, 4)                                                                   \
  X(sinh(x), sinhl(x), -9, 9, 4)                                                                   \
  X(tanh(x), tanhl(x), -9, 9, 5)                                                                   \
  X(tan(x), tanl(x), -9, 9, 5)                                                                     \
  X(sinpi(x), sinl(kPi* x), -4, 4, -4)                                                             \
  X(cospi(x), cosl(kPi* x), -4, 4, -4)                                                             \
  X(exp2(x), exp2l(x), -30, 30, 3)                                                                 \
  X(exp10(x), exp10l(x), -9, 9, 3)                                                                 \
  X(expm1(x), expm1l(x), -1, 1, 3)                                                                 \
  X(log1p(x), log1pl(x), -1, 9, 2)                                                                 \
  X(log2(x), log2l(x), 0, 99, 3)                                                                   \
  X(log10(x), log10l(x), 0, 99, 3)                                                                 \
  X(pow(x, y), powl(x, y), 0, 9, 16)                                                               \
  X(hypot(x, y), hypotl(x, y), -9, 9, 4)                                                           \
  X(fmod(x, y), fmodl(x, y), -99, 99, 0)                                                           \
  X(remainder(x, y), remainderl(x, y), -99, 99, 0)                                                 \
  X(fdim(x, y), fdiml(x, y), -9, 9, 1)                                                             \
  X(logb(x) + ilogb(x), 2 * logbl(x), -99, 99, 0)                                                  \
  X(scalbn(x, 7), x * 128, -9, 9, 0)                                                               \
  X(nearbyint(x) + lround(x), nearbyintl(x) + roundl(x), -9, 9, 0)                                 \
  X(tgamma(x), tgammal(x), 0, 9, 16)                                                               \
  X(lgamma(x), lgammal(x), 3, 90, 16)                                                              \
  X(erf(x), erfl(x), -3, 3, 16)                                                                    \
  X(erfc(x), erfcl(x), -3, 8, 16)                                                                  \
  X(erfcx(x), expl(x* x) * erfcl(x), -3, 60, 16)                                                   \
  X(erfinv(x), inverse(erfl, x), -1, 1, 16)                                                        \
  X(erfcinv(x), inverse(erfcl, x), 0, 2, 16)                                                       \
  X(erfcinv(x), inverse(erfcl, x), 0, 1e-20, 16)                                                   \
  X(normcdf(x), normal(x), -10, 5, 16)                                                             \
  X(normcdfinv(x), inverse(normal, x), 0, 1, 16)                                                   \
  X(j0(x), j0l(x), -7, 7, -16)                                                                     \
  X(j1(x), j1l(x), 8, 60, kBessel)                                                                 \
  X(jn(5, x), jnl(5, x), 0, 40, kBessel)                                                           \
  X(y0(x), y0l(x), 1, 40, kBessel)                                                                 \
  X(yn(3, x), ynl(3, x), 3, 40, kBessel)                                                           \
  X(cyl_bessel_i0(x), std::cyl_bessel_il(0, x), 0, 40, 16)                                         \
  X(cyl_bessel_i1(x), std::cyl_bessel_il(1, x), 0, 40, 16)

// Point `i` of a range, away from its ends.
template <class T> T point(double low, double high, int i) {
  return low + (high - low) * (i + 0.37) / kPoints;
}

template <class T> __global__ void evaluate(const T* xs, const T* ys, T* out) {
  const T y = ys[threadIdx.x];
  int i = threadIdx.x;
#define ON_DEVICE(device, exact, low, high, ulps)                                                  \
  {                                                                                                \
    const T x = xs[i];                                                                             \
    out[i] = device;                                                                               \
    i += kPoints;                                                                                  \
  }
  FUNCTIONS(ON_DEVICE)
}

template <class T> bool check_precision() {
  std::vector<T> xs, ys;
  for (int i = 0; i < kPoints; ++i) ys.push_back(point<T>(-5, 5, i * 29 % kPoints));
#define ADD_POINTS(device, exact, low, high, ulps)                                                 \
  for (int i = 0; i < kPoints; ++i) xs.push_back(point<T>(low, high, i));
  FUNCTIONS(ADD_POINTS)
  T* out = device_array<T>(xs.size());
  evaluate<<<1, kPoints>>>(upload(xs), upload(ys), out);
  const auto got = download(out, xs.size());

  size_t next = 0;
  bool passed = true;
  const auto check = [&](const char* name, Exact (*exact)(Exact, Exact), int ulps) {
    for (int i = 0; i < kPoints; ++i, ++next) {
      const Exact want = exact(xs[next], ys[i]);
      const Exact unit =
          std::numeric_limits<T>::epsilon() * (ulps < 0 || want == 0 ? 1 : exp2l(logbl(want)));
      const Exact slack = ulps == kBessel ? 5e-12 : 0; // What CUDA allows them in double precision.
      if (fabsl(got[next] - want) <= abs(ulps) * unit + slack) continue;
      printf("FAIL %s of %zu bytes at %g: off by %Lg units\n", name, sizeof(T), double(xs[next]),
             (got[next] - want) / unit);
      passed = false;
    }
  };
#define CHECK_POINTS(device, exact, low, high, ulps)                                               \
  check(#device, [](Exact x, Exact y) -> Exact { return exact; }, ulps);
  FUNCTIONS(CHECK_POINTS)
  return passed;
}

__global__ void fast(const float* in, float* out) {
  const float x = *in;
  float sine, cosine;
  __sincosf(x, &sine, &cosine);
  const float results[] = {__expf(x),        __logf(x),          __log2f(x),       __log10f(x),
                           __exp10f(x),      __powf(x, 3),       __tanf(x),        sine + cosine,
                           __fdividef(1, x), __saturatef(4 * x), norm3df(x, 1, 1), rhypotf(x, 2)};
  for (float result : results) *out++ = result;
}

int main() {
  const bool passed = check_precision<float>() & check_precision<double>();
  CHECK(passed);
  const double x = 0.75;
  const std::vector<double> want = {exp(x),   log(x),    log2(x),         log10(x),
                                    exp10(x), pow(x, 3), tan(x),          sin(x) + cos(x),
                                    1 / x,    1,         sqrt(x * x + 2), 1 / hypot(x, 2)};
  float* out = device_array<float>(want.size());
  fast<<<1, 1>>>(upload<float>({float(x)}), out);
  const auto got = download(out, want.size());
  for (size_t i = 0; i < want.size(); ++i) CHECK_NEAR(got[i], want[i], 1e-5);
  puts("PASS");
}
