// make_float4 and its kin, for C and C++.
#ifndef __VECTOR_FUNCTIONS_H__
#define __VECTOR_FUNCTIONS_H__

#include <vector_types.h>

// The translator inlines a function that is a single return statement.
#ifdef __CUDA__
#define CUPORT_RETURN_VECTOR(Vector, ...)                                                          \
  return Vector { __VA_ARGS__ }
#else
#define CUPORT_RETURN_VECTOR(Vector, ...)                                                          \
  Vector result = {__VA_ARGS__};                                                                   \
  return result
#endif

#define CUPORT_MAKER(Vector, parameters, ...)                                                      \
  static __inline__ __host__ __device__ Vector make_##Vector parameters {                          \
    CUPORT_RETURN_VECTOR(Vector, __VA_ARGS__);                                                     \
  }

#define CUPORT_MAKERS(name, T)                                                                     \
  CUPORT_MAKER(name##1, (T x), x)                                                                  \
  CUPORT_MAKER(name##2, (T x, T y), x, y)                                                          \
  CUPORT_MAKER(name##3, (T x, T y, T z), x, y, z)                                                  \
  CUPORT_MAKER(name##4, (T x, T y, T z, T w), x, y, z, w)

#define CUPORT_ALIGNED_MAKERS(name, T)                                                             \
  CUPORT_MAKER(name##4_16a, (T x, T y, T z, T w), x, y, z, w)                                      \
  CUPORT_MAKER(name##4_32a, (T x, T y, T z, T w), x, y, z, w)

CUPORT_VECTOR_FAMILIES(CUPORT_MAKERS)
CUPORT_WIDE_VECTOR_FAMILIES(CUPORT_ALIGNED_MAKERS)

#undef CUPORT_ALIGNED_MAKERS
#undef CUPORT_MAKERS
#undef CUPORT_MAKER
#undef CUPORT_RETURN_VECTOR

#endif
