// The math functions that nvcc offers to host code beyond the C library's. They work in long
// double, which leaves room for the errors of the plain formulas.
#pragma once

#include <math.h>

namespace __cuport {

constexpr long double kPi = 3.14159265358979323846264338327950288L;

// sin(pi * (x + quarters / 2)), with the period taken out exactly.
inline long double host_sinpi(long double x, int quarters) {
  int turns = 0;
  const long double angle = kPi * remquol(x, 0.5L, &turns);
  const int quadrant = (turns + quarters) & 3;
  const long double value = quadrant % 2 ? cosl(angle) : sinl(angle);
  return quadrant < 2 ? value : 0 - value;
}

inline long double host_erfcx(long double x) {
  if (x < 100) return expl(x * x) * erfcl(x);
  long double series = 1;
  for (int k = 11; k > 0; k -= 2) series = 1 - k * series / (2 * x * x);
  return series / (x * sqrtl(kPi));
}

// The x at which erf is `y` and erfc is `rest`; the one that is nearer to zero is exact.
inline long double host_erfinv(long double y, long double rest) {
  const long double side = copysignl(1, y), tail = y < 0 ? 2 - rest : rest;
  if (!(tail > 0)) return tail == 0 ? side * HUGE_VALL : NAN;
  const bool central = tail > 0.5L;
  long double x = central ? fabsl(y) : sqrtl(-logl(tail));
  for (int step = 0; step < 8; ++step) {
    x += sqrtl(kPi) / 2 *
         (central ? (fabsl(y) - erfl(x)) * expl(x * x) : logl(erfcl(x) / tail) * host_erfcx(x));
  }
  return side * x;
}

} // namespace __cuport

// `value` is an expression of x.
#define CUPORT_HOST_FUNCTION(name, value)                                                          \
  inline double name(double argument) {                                                            \
    const long double x = argument;                                                                \
    return (double)(value);                                                                        \
  }                                                                                                \
  inline float name##f(float x) { return (float)name((double)x); }                                 \
  inline float name(float x) { return name##f(x); }                                                \
  template <class Integer, class = decltype(Integer() % 1)> double name(Integer x) {               \
    return name((double)x);                                                                        \
  }

// clang-format off
CUPORT_HOST_FUNCTION(rsqrt, 1 / sqrtl(x))
CUPORT_HOST_FUNCTION(rcbrt, 1 / cbrtl(x))
CUPORT_HOST_FUNCTION(erfcx, __cuport::host_erfcx(x))
CUPORT_HOST_FUNCTION(erfinv, __cuport::host_erfinv(x, 1 - x))
CUPORT_HOST_FUNCTION(erfcinv, __cuport::host_erfinv(1 - x, x))
CUPORT_HOST_FUNCTION(normcdf, erfcl(-x / sqrtl(2)) / 2)
CUPORT_HOST_FUNCTION(normcdfinv, 0 - sqrtl(2) * __cuport::host_erfinv(1 - 2 * x, 2 * x))
// The GNU C library has these two from version 2.41 on.
#if !defined(__GLIBC__) || __GLIBC__ * 100 + __GLIBC_MINOR__ < 241
CUPORT_HOST_FUNCTION(sinpi, __cuport::host_sinpi(x, 0))
CUPORT_HOST_FUNCTION(cospi, __cuport::host_sinpi(x, 1))
#endif
// clang-format on

#undef CUPORT_HOST_FUNCTION

inline void sincospi(double x, double* sine, double* cosine) {
  *sine = sinpi(x);
  *cosine = cospi(x);
}
inline void sincospif(float x, float* sine, float* cosine) {
  *sine = sinpif(x);
  *cosine = cospif(x);
}
inline void sincospi(float x, float* sine, float* cosine) { sincospif(x, sine, cosine); }
inline void sincos(float x, float* sine, float* cosine) { sincosf(x, sine, cosine); }
