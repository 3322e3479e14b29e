// The math library, on top of the host's. CUDA's fast approximations are computed in full, since
// their errors are the hardware's own. See library.cuh.
#pragma once

// Each defines `name` for doubles and `name`f for floats.
#define CUPORT_X(T) (T x)
#define CUPORT_XY(T) (T x, T y)
#define CUPORT_XYZ(T) (T x, T y, T z)
#define CUPORT_XYZW(T) (T x, T y, T z, T w)
#define CUPORT_X_INT(T) (T x, int n)
#define CUPORT_X_LONG(T) (T x, long n)
#define CUPORT_INT_X(T) (int n, T x)

#define CUPORT_FROM_LIBM(name, parameters, ...)                                                    \
  CUPORT_BODY double name parameters(double) { return __builtin_##name(__VA_ARGS__); }             \
  CUPORT_BODY float name##f parameters(float) { return __builtin_##name##f(__VA_ARGS__); }
#define CUPORT_LIBM1(name) CUPORT_FROM_LIBM(name, CUPORT_X, x)
#define CUPORT_LIBM2(name) CUPORT_FROM_LIBM(name, CUPORT_XY, x, y)
// Computed in double precision.
#define CUPORT_FORMULA(name, parameters, result)                                                   \
  CUPORT_BODY double name parameters(double) { return result; }                                    \
  CUPORT_BODY float name##f parameters(float) { return result; }
#define CUPORT_WHOLE(Result, name, result)                                                         \
  CUPORT_BODY Result name(double x) { return result; }                                             \
  CUPORT_BODY Result name##f(float x) { return result; }
#define CUPORT_SPECIAL(name, parameters, which, order)                                             \
  CUPORT_FORMULA(name, parameters, cuport_reference_special(cuport_abi::Special::which, x, order))

// clang-format off
CUPORT_LIBM1(acos) CUPORT_LIBM1(acosh) CUPORT_LIBM1(asin) CUPORT_LIBM1(asinh) CUPORT_LIBM1(atan)
CUPORT_LIBM1(atanh) CUPORT_LIBM1(cbrt) CUPORT_LIBM1(ceil) CUPORT_LIBM1(cos) CUPORT_LIBM1(cosh)
CUPORT_LIBM1(erf) CUPORT_LIBM1(erfc) CUPORT_LIBM1(exp) CUPORT_LIBM1(exp10) CUPORT_LIBM1(exp2)
CUPORT_LIBM1(expm1) CUPORT_LIBM1(fabs) CUPORT_LIBM1(floor) CUPORT_LIBM1(lgamma) CUPORT_LIBM1(log)
CUPORT_LIBM1(log10) CUPORT_LIBM1(log1p) CUPORT_LIBM1(log2) CUPORT_LIBM1(logb) CUPORT_LIBM1(round)
CUPORT_LIBM1(sin) CUPORT_LIBM1(sinh) CUPORT_LIBM1(sqrt) CUPORT_LIBM1(tan) CUPORT_LIBM1(tanh)
CUPORT_LIBM1(tgamma) CUPORT_LIBM1(trunc) CUPORT_LIBM1(rint) CUPORT_LIBM1(nearbyint)
CUPORT_LIBM2(atan2) CUPORT_LIBM2(copysign) CUPORT_LIBM2(fdim) CUPORT_LIBM2(fmax) CUPORT_LIBM2(fmin)
CUPORT_LIBM2(fmod) CUPORT_LIBM2(hypot) CUPORT_LIBM2(nextafter) CUPORT_LIBM2(pow)
CUPORT_LIBM2(remainder)
CUPORT_FROM_LIBM(fma, CUPORT_XYZ, x, y, z)
CUPORT_FROM_LIBM(ldexp, CUPORT_X_INT, x, n)
CUPORT_FROM_LIBM(scalbn, CUPORT_X_INT, x, n)
CUPORT_FROM_LIBM(scalbln, CUPORT_X_LONG, x, n)

CUPORT_FORMULA(rsqrt, CUPORT_X, 1 / __builtin_sqrt(x))
CUPORT_FORMULA(rcbrt, CUPORT_X, 1 / __builtin_cbrt(x))
CUPORT_FORMULA(rhypot, CUPORT_XY, 1 / __builtin_hypot(x, y))
CUPORT_FORMULA(norm3d, CUPORT_XYZ, __builtin_hypot(x, __builtin_hypot(y, z)))
CUPORT_FORMULA(rnorm3d, CUPORT_XYZ, 1 / norm3d(x, y, z))
CUPORT_FORMULA(norm4d, CUPORT_XYZW, __builtin_hypot(x, norm3d(y, z, w)))
CUPORT_FORMULA(rnorm4d, CUPORT_XYZW, 1 / norm4d(x, y, z, w))

CUPORT_SPECIAL(sinpi, CUPORT_X, SinPi, 0)
CUPORT_SPECIAL(cospi, CUPORT_X, CosPi, 0)
CUPORT_SPECIAL(erfinv, CUPORT_X, ErfInverse, 0)
CUPORT_SPECIAL(erfcinv, CUPORT_X, ErfcInverse, 0)
CUPORT_SPECIAL(erfcx, CUPORT_X, ErfcScaled, 0)
CUPORT_SPECIAL(normcdf, CUPORT_X, NormalCdf, 0)
CUPORT_SPECIAL(normcdfinv, CUPORT_X, NormalCdfInverse, 0)
CUPORT_SPECIAL(cyl_bessel_i0, CUPORT_X, BesselI, 0)
CUPORT_SPECIAL(cyl_bessel_i1, CUPORT_X, BesselI, 1)
CUPORT_SPECIAL(j0, CUPORT_X, BesselJ, 0)
CUPORT_SPECIAL(j1, CUPORT_X, BesselJ, 1)
CUPORT_SPECIAL(jn, CUPORT_INT_X, BesselJ, n)
CUPORT_SPECIAL(y0, CUPORT_X, BesselY, 0)
CUPORT_SPECIAL(y1, CUPORT_X, BesselY, 1)
CUPORT_SPECIAL(yn, CUPORT_INT_X, BesselY, n)

CUPORT_WHOLE(long, lrint, (long)__builtin_rint(x))
CUPORT_WHOLE(long, lround, (long)__builtin_round(x))
CUPORT_WHOLE(long long, llrint, (long long)__builtin_rint(x))
CUPORT_WHOLE(long long, llround, (long long)__builtin_round(x))
CUPORT_WHOLE(int, ilogb, x == 0 || x != x ? -__INT_MAX__ - 1 : __builtin_ilogb(x))
CUPORT_WHOLE(int, __finite, __builtin_isfinite(x))
CUPORT_WHOLE(int, __isinf, __builtin_isinf(x))
CUPORT_WHOLE(int, __isnan, __builtin_isnan(x))
CUPORT_WHOLE(int, __signbit, __builtin_signbit(x))

#define CUPORT_TWO_RESULTS(T, name_end, f)                                                         \
  CUPORT_BODY T frexp##name_end(T x, int* exponent) { return __builtin_frexp##f(x, exponent); }    \
  CUPORT_BODY T modf##name_end(T x, T* whole) { return __builtin_modf##f(x, whole); }              \
  CUPORT_BODY T remquo##name_end(T x, T y, int* bits) { return __builtin_remquo##f(x, y, bits); }
CUPORT_TWO_RESULTS(double, , )
CUPORT_TWO_RESULTS(float, f, f)
CUPORT_TWO_RESULTS(float, , f)

#define CUPORT_OVERLOADS(T, f)                                                                     \
  CUPORT_BODY T min(T x, T y) { return fmin##f(x, y); }                                            \
  CUPORT_BODY T max(T x, T y) { return fmax##f(x, y); }                                            \
  CUPORT_BODY T __cuport_sincos(T x, T* cosine) {                                                  \
    *cosine = cos##f(x);                                                                           \
    return sin##f(x);                                                                              \
  }
CUPORT_OVERLOADS(double, )
CUPORT_OVERLOADS(float, f)

CUPORT_BODY float __cosf(float x) { return cosf(x); }
// clang-format on
CUPORT_BODY float __sinf(float x) { return sinf(x); }
CUPORT_BODY float __tanf(float x) { return tanf(x); }
CUPORT_BODY float __tanhf(float x) { return tanhf(x); }
CUPORT_BODY float __expf(float x) { return expf(x); }
CUPORT_BODY float __exp10f(float x) { return exp10f(x); }
CUPORT_BODY float __logf(float x) { return logf(x); }
CUPORT_BODY float __log2f(float x) { return log2f(x); }
CUPORT_BODY float __log10f(float x) { return log10f(x); }
// CUDA goes through the logarithm.
CUPORT_BODY float __powf(float x, float y) { return x < 0 ? __builtin_nanf("") : powf(x, y); }
// CUDA goes through a reciprocal, which is flushed to zero if it is not normal.
CUPORT_BODY float __fdividef(float x, float y) {
  return fabsf(y) > 0x1p126f ? x * copysignf(0, y) : x / y;
}
CUPORT_BODY float __saturatef(float x) { return x >= 1 ? 1 : x > 0 ? x : 0; }
CUPORT_BODY float __frsqrt_rn(float x) { return rsqrtf(x); }

CUPORT_BODY double fdivide(double x, double y) { return x / y; }
#ifdef __USE_FAST_MATH__
CUPORT_BODY float fdividef(float x, float y) { return __fdividef(x, y); }
#else
CUPORT_BODY float fdividef(float x, float y) { return x / y; }
#endif

#undef CUPORT_OVERLOADS
#undef CUPORT_TWO_RESULTS
#undef CUPORT_SPECIAL
#undef CUPORT_WHOLE
#undef CUPORT_FORMULA
#undef CUPORT_LIBM2
#undef CUPORT_LIBM1
#undef CUPORT_FROM_LIBM
#undef CUPORT_INT_X
#undef CUPORT_X_LONG
#undef CUPORT_X_INT
#undef CUPORT_XYZW
#undef CUPORT_XYZ
#undef CUPORT_XY
#undef CUPORT_X
