// CUDA's min and max, which take mixed types and which nvcc offers to host code too.
#pragma once

#include <cuport/device/builtin.h>
#include <host_defines.h>

#define CUPORT_INTEGER_EXTREMES(min, max, T)                                                       \
  CUPORT_BUILTIN(pure, "min") T min(T, T);                                                         \
  CUPORT_BUILTIN(pure, "max") T max(T, T);                                                         \
  inline T min(T a, T b) { return b < a ? b : a; }                                                 \
  inline T max(T a, T b) { return a < b ? b : a; }

#define CUPORT_REAL_EXTREMES(T, f)                                                                 \
  CUPORT_BUILTIN(pure, "fmin") T min(T, T);                                                        \
  CUPORT_BUILTIN(pure, "fmax") T max(T, T);                                                        \
  inline T min(T a, T b) { return __builtin_fmin##f(a, b); }                                       \
  inline T max(T a, T b) { return __builtin_fmax##f(a, b); }

// Both operands are converted to Common.
#define CUPORT_MIXED(name, Common, Other)                                                          \
  __host__ __device__ inline Common name(Common a, Other b) { return name(a, (Common)b); }         \
  __host__ __device__ inline Common name(Other a, Common b) { return name((Common)a, b); }

#define CUPORT_SIGNED_AND_UNSIGNED(T)                                                              \
  CUPORT_INTEGER_EXTREMES(min, max, T)                                                             \
  CUPORT_INTEGER_EXTREMES(min, max, unsigned T)                                                    \
  CUPORT_MIXED(min, unsigned T, T)                                                                 \
  CUPORT_MIXED(max, unsigned T, T)

CUPORT_SIGNED_AND_UNSIGNED(int)
CUPORT_SIGNED_AND_UNSIGNED(long)
CUPORT_SIGNED_AND_UNSIGNED(long long)
CUPORT_INTEGER_EXTREMES(umin, umax, unsigned)
CUPORT_INTEGER_EXTREMES(llmin, llmax, long long)
CUPORT_INTEGER_EXTREMES(ullmin, ullmax, unsigned long long)
CUPORT_REAL_EXTREMES(float, f)
CUPORT_REAL_EXTREMES(double, )
CUPORT_MIXED(min, double, float)
CUPORT_MIXED(max, double, float)

#undef CUPORT_SIGNED_AND_UNSIGNED
#undef CUPORT_MIXED
#undef CUPORT_REAL_EXTREMES
#undef CUPORT_INTEGER_EXTREMES
