// The math library in device code.
//
// Only C's names (sin, sinf) and CUDA's additions are declared here. The C++ library's overloads
// for float and for integers are constexpr, hence device functions too, and call __builtin_sinf and
// the like, which the translator resolves to these names.
#pragma once

#include <cuport/device/builtin.h>
#include <host_defines.h>

// One function in both precisions. `Signature` names one of the macros below.
#define CUPORT_REAL_PAIR(Signature, name, for_double, for_float)                                   \
  CUPORT_BUILTIN(pure, for_double) Signature(name, double);                                        \
  CUPORT_BUILTIN(pure, for_float) Signature(name##f, float);
#define CUPORT_UNARY(name, T) T name(T)
#define CUPORT_BINARY(name, T) T name(T, T)
#define CUPORT_TERNARY(name, T) T name(T, T, T)
#define CUPORT_QUATERNARY(name, T) T name(T, T, T, T)
#define CUPORT_SCALING(name, T) T name(T, int)
#define CUPORT_LONG_SCALING(name, T) T name(T, long)
#define CUPORT_WITH_ORDER(name, T) T name(int, T)
#define CUPORT_TO_LONG(name, T) long name(T)
#define CUPORT_TO_LONG_LONG(name, T) long long name(T)
#define CUPORT_TO_INT(name, T) int name(T)

// OpenCL C has one spelling for both precisions.
#define CUPORT_SPELLED(Signature, name, spelling)                                                  \
  CUPORT_REAL_PAIR(Signature, name, spelling, spelling)
#define CUPORT_SAME(Signature, name) CUPORT_SPELLED(Signature, name, #name)
// The support code defines both, under CUDA's names.
#define CUPORT_SUPPLIED(Signature, name)                                                           \
  CUPORT_REAL_PAIR(Signature, name, "cuda_" #name, "cuda_" #name "f")
// Computed in double precision for floats too.
#define CUPORT_WIDENED(Signature, name, arguments)                                                 \
  CUPORT_REAL_PAIR(Signature, name, "cuda_" #name, "(float)cuda_" #name arguments)

// --use_fast_math replaces these by their intrinsics, in single precision.
#ifdef __USE_FAST_MATH__
#define CUPORT_FAST(Signature, name) CUPORT_REAL_PAIR(Signature, name, #name, "fast_" #name)
#else
#define CUPORT_FAST(Signature, name) CUPORT_SAME(Signature, name)
#endif

// clang-format off
CUPORT_FAST(CUPORT_UNARY, cos)
CUPORT_FAST(CUPORT_UNARY, exp)
CUPORT_FAST(CUPORT_UNARY, exp10)
CUPORT_FAST(CUPORT_UNARY, log)
CUPORT_FAST(CUPORT_UNARY, log10)
CUPORT_FAST(CUPORT_UNARY, log2)
CUPORT_FAST(CUPORT_UNARY, sin)
CUPORT_FAST(CUPORT_UNARY, tan)
CUPORT_FAST(CUPORT_UNARY, tanh)
CUPORT_FAST(CUPORT_BINARY, pow)

CUPORT_SAME(CUPORT_UNARY, acos)
CUPORT_SAME(CUPORT_UNARY, acosh)
CUPORT_SAME(CUPORT_UNARY, asin)
CUPORT_SAME(CUPORT_UNARY, asinh)
CUPORT_SAME(CUPORT_UNARY, atan)
CUPORT_SAME(CUPORT_UNARY, atanh)
CUPORT_SAME(CUPORT_UNARY, cbrt)
CUPORT_SAME(CUPORT_UNARY, ceil)
CUPORT_SAME(CUPORT_UNARY, cosh)
CUPORT_SAME(CUPORT_UNARY, cospi)
CUPORT_SAME(CUPORT_UNARY, erf)
CUPORT_SAME(CUPORT_UNARY, erfc)
CUPORT_SAME(CUPORT_UNARY, exp2)
CUPORT_SAME(CUPORT_UNARY, expm1)
CUPORT_SAME(CUPORT_UNARY, fabs)
CUPORT_SAME(CUPORT_UNARY, floor)
CUPORT_SAME(CUPORT_UNARY, lgamma)
CUPORT_SAME(CUPORT_UNARY, log1p)
CUPORT_SAME(CUPORT_UNARY, logb)
CUPORT_SAME(CUPORT_UNARY, rint)
CUPORT_SAME(CUPORT_UNARY, round)
CUPORT_SAME(CUPORT_UNARY, rsqrt)
CUPORT_SAME(CUPORT_UNARY, sinh)
CUPORT_SAME(CUPORT_UNARY, sinpi)
CUPORT_SAME(CUPORT_UNARY, sqrt)
CUPORT_SAME(CUPORT_UNARY, tgamma)
CUPORT_SAME(CUPORT_UNARY, trunc)
CUPORT_SAME(CUPORT_BINARY, atan2)
CUPORT_SAME(CUPORT_BINARY, copysign)
CUPORT_SAME(CUPORT_BINARY, fdim)
CUPORT_SAME(CUPORT_BINARY, fmax)
CUPORT_SAME(CUPORT_BINARY, fmin)
CUPORT_SAME(CUPORT_BINARY, fmod)
CUPORT_SAME(CUPORT_BINARY, hypot)
CUPORT_SAME(CUPORT_BINARY, nextafter)
CUPORT_SAME(CUPORT_BINARY, remainder)
CUPORT_SAME(CUPORT_TERNARY, fma)
CUPORT_SAME(CUPORT_SCALING, ldexp)

CUPORT_SPELLED(CUPORT_UNARY, nearbyint, "rint")
CUPORT_SPELLED(CUPORT_UNARY, rcbrt, "(1 / cbrt($0))")
CUPORT_SPELLED(CUPORT_BINARY, rhypot, "(1 / hypot($0, $1))")
CUPORT_SPELLED(CUPORT_TERNARY, norm3d, "hypot(hypot($0, $1), $2)")
CUPORT_SPELLED(CUPORT_TERNARY, rnorm3d, "(1 / hypot(hypot($0, $1), $2))")
CUPORT_SPELLED(CUPORT_QUATERNARY, norm4d, "hypot(hypot($0, $1), hypot($2, $3))")
CUPORT_SPELLED(CUPORT_QUATERNARY, rnorm4d, "(1 / hypot(hypot($0, $1), hypot($2, $3)))")
CUPORT_SPELLED(CUPORT_SCALING, scalbn, "ldexp")
CUPORT_SPELLED(CUPORT_LONG_SCALING, scalbln, "ldexp($0, convert_int_sat($1))")
CUPORT_SPELLED(CUPORT_TO_LONG, lrint, "convert_long_sat_rte")
CUPORT_SPELLED(CUPORT_TO_LONG, lround, "convert_long_sat(round($0))")
CUPORT_SPELLED(CUPORT_TO_LONG_LONG, llrint, "convert_long_sat_rte")
CUPORT_SPELLED(CUPORT_TO_LONG_LONG, llround, "convert_long_sat(round($0))")

CUPORT_SUPPLIED(CUPORT_TO_INT, ilogb)
CUPORT_SUPPLIED(CUPORT_UNARY, erfcinv)
CUPORT_SUPPLIED(CUPORT_UNARY, erfinv)
CUPORT_SUPPLIED(CUPORT_UNARY, normcdf)
CUPORT_SUPPLIED(CUPORT_UNARY, normcdfinv)

CUPORT_WIDENED(CUPORT_UNARY, cyl_bessel_i0, "($0)")
CUPORT_WIDENED(CUPORT_UNARY, cyl_bessel_i1, "($0)")
CUPORT_WIDENED(CUPORT_UNARY, erfcx, "($0)")
CUPORT_WIDENED(CUPORT_WITH_ORDER, jn, "($0, $1)")
CUPORT_WIDENED(CUPORT_WITH_ORDER, yn, "($0, $1)")
CUPORT_REAL_PAIR(CUPORT_UNARY, j0, "cuda_jn(0, $0)", "(float)cuda_jn(0, $0)")
CUPORT_REAL_PAIR(CUPORT_UNARY, j1, "cuda_jn(1, $0)", "(float)cuda_jn(1, $0)")
CUPORT_REAL_PAIR(CUPORT_UNARY, y0, "cuda_yn(0, $0)", "(float)cuda_yn(0, $0)")
CUPORT_REAL_PAIR(CUPORT_UNARY, y1, "cuda_yn(1, $0)", "(float)cuda_yn(1, $0)")
// clang-format on

CUPORT_BUILTIN(writes, "frexp") double frexp(double, int*);
CUPORT_BUILTIN(writes, "frexp") float frexpf(float, int*);
CUPORT_BUILTIN(writes, "modf") double modf(double, double*);
CUPORT_BUILTIN(writes, "modf") float modff(float, float*);
CUPORT_BUILTIN(writes, "remquo") double remquo(double, double, int*);
CUPORT_BUILTIN(writes, "remquo") float remquof(float, float, int*);

// The host compiler has most of these from the C library and from host_math.h.
#ifndef __CUDA__
double norm(int, const double*), rnorm(int, const double*), fdivide(double, double);
float normf(int, const float*), rnormf(int, const float*), fdividef(float, float);
#else
// The C++ library's own overloads of these are not constexpr, so they serve the host only.
CUPORT_BUILTIN(writes, "frexp") float frexp(float, int*);
CUPORT_BUILTIN(writes, "modf") float modf(float, float*);
CUPORT_BUILTIN(writes, "remquo") float remquo(float, float, int*);

CUPORT_BUILTIN(writes, "sincos") double __cuport_sincos(double, double* cosine);
#ifdef __USE_FAST_MATH__
CUPORT_BUILTIN(writes, "fast_sincos_$S") float __cuport_sincos(float, float* cosine);
CUPORT_BUILTIN(pure, "fast_divide") float fdividef(float, float);
#else
CUPORT_BUILTIN(writes, "sincos") float __cuport_sincos(float, float* cosine);
CUPORT_BUILTIN(pure, "($0 / $1)") float fdividef(float, float);
#endif
CUPORT_BUILTIN(pure, "($0 / $1)") double fdivide(double, double);

// The functions that take pointers of any address space, for one precision.
#define CUPORT_POINTER_MATH(T, f)                                                                  \
  __device__ inline void sincos##f(T x, T* sine, T* cosine) {                                      \
    *sine = __cuport_sincos(x, cosine);                                                            \
  }                                                                                                \
  __device__ inline void sincospi##f(T x, T* sine, T* cosine) {                                    \
    *sine = sinpi##f(x);                                                                           \
    *cosine = cospi##f(x);                                                                         \
  }                                                                                                \
  __device__ inline T norm##f(int count, const T* values) {                                        \
    T length = 0;                                                                                  \
    for (int i = 0; i < count; ++i) length = hypot##f(length, values[i]);                          \
    return length;                                                                                 \
  }                                                                                                \
  __device__ inline T rnorm##f(int count, const T* values) { return 1 / norm##f(count, values); }  \
  __device__ inline T nan##f(const char*) { return __builtin_nan##f(""); }
CUPORT_POINTER_MATH(double, )
CUPORT_POINTER_MATH(float, f)

// CUDA's overloads of the functions that C++ does not know.
#define CUPORT_FLOAT_OVERLOAD(name)                                                                \
  __device__ inline float name(float x) { return name##f(x); }                                     \
  template <class Integer, class = decltype(Integer() % 1)> __device__ double name(Integer x) {    \
    return name((double)x);                                                                        \
  }
CUPORT_FLOAT_OVERLOAD(cospi)
CUPORT_FLOAT_OVERLOAD(cyl_bessel_i0)
CUPORT_FLOAT_OVERLOAD(cyl_bessel_i1)
CUPORT_FLOAT_OVERLOAD(erfcinv)
CUPORT_FLOAT_OVERLOAD(erfcx)
CUPORT_FLOAT_OVERLOAD(erfinv)
CUPORT_FLOAT_OVERLOAD(exp10)
CUPORT_FLOAT_OVERLOAD(j0)
CUPORT_FLOAT_OVERLOAD(j1)
CUPORT_FLOAT_OVERLOAD(normcdf)
CUPORT_FLOAT_OVERLOAD(normcdfinv)
CUPORT_FLOAT_OVERLOAD(rcbrt)
CUPORT_FLOAT_OVERLOAD(rsqrt)
CUPORT_FLOAT_OVERLOAD(sinpi)
CUPORT_FLOAT_OVERLOAD(y0)
CUPORT_FLOAT_OVERLOAD(y1)
__device__ inline float jn(int order, float x) { return jnf(order, x); }
__device__ inline float yn(int order, float x) { return ynf(order, x); }
__device__ inline void sincos(float x, float* sine, float* cosine) { sincosf(x, sine, cosine); }
__device__ inline void sincospi(float x, float* sine, float* cosine) { sincospif(x, sine, cosine); }
#endif

// What std::isnan and its kin call.
#define CUPORT_CLASSIFICATION(T)                                                                   \
  CUPORT_BUILTIN(pure, "isfinite") int __cuport_builtin_isfinite(T);                               \
  CUPORT_BUILTIN(pure, "isinf") int __cuport_builtin_isinf(T);                                     \
  CUPORT_BUILTIN(pure, "isnan") int __cuport_builtin_isnan(T);                                     \
  CUPORT_BUILTIN(pure, "isnormal") int __cuport_builtin_isnormal(T);                               \
  CUPORT_BUILTIN(pure, "signbit") int __cuport_builtin_signbit(T);                                 \
  CUPORT_BUILTIN(pure, "isgreater") int __cuport_builtin_isgreater(T, T);                          \
  CUPORT_BUILTIN(pure, "isgreaterequal") int __cuport_builtin_isgreaterequal(T, T);                \
  CUPORT_BUILTIN(pure, "isless") int __cuport_builtin_isless(T, T);                                \
  CUPORT_BUILTIN(pure, "islessequal") int __cuport_builtin_islessequal(T, T);                      \
  CUPORT_BUILTIN(pure, "islessgreater") int __cuport_builtin_islessgreater(T, T);                  \
  CUPORT_BUILTIN(pure, "isunordered") int __cuport_builtin_isunordered(T, T);                      \
  __device__ inline int __cuport_builtin_fpclassify(int nan, int infinite, int normal,             \
                                                    int subnormal, int zero, T x) {                \
    if (__cuport_builtin_isnan(x)) return nan;                                                     \
    if (__cuport_builtin_isinf(x)) return infinite;                                                \
    if (__cuport_builtin_isnormal(x)) return normal;                                               \
    return x == 0 ? zero : subnormal;                                                              \
  }
CUPORT_CLASSIFICATION(double)
CUPORT_CLASSIFICATION(float)

// clang-format off
CUPORT_SPELLED(CUPORT_TO_INT, __finite, "isfinite")
CUPORT_SPELLED(CUPORT_TO_INT, __isinf, "isinf")
CUPORT_SPELLED(CUPORT_TO_INT, __isnan, "isnan")
CUPORT_SPELLED(CUPORT_TO_INT, __signbit, "signbit")
// clang-format on

#undef CUPORT_CLASSIFICATION
#undef CUPORT_FLOAT_OVERLOAD
#undef CUPORT_POINTER_MATH
#undef CUPORT_FAST
#undef CUPORT_WIDENED
#undef CUPORT_SUPPLIED
#undef CUPORT_SAME
#undef CUPORT_SPELLED
#undef CUPORT_TO_INT
#undef CUPORT_TO_LONG_LONG
#undef CUPORT_TO_LONG
#undef CUPORT_WITH_ORDER
#undef CUPORT_LONG_SCALING
#undef CUPORT_SCALING
#undef CUPORT_QUATERNARY
#undef CUPORT_TERNARY
#undef CUPORT_BINARY
#undef CUPORT_UNARY
#undef CUPORT_REAL_PAIR
