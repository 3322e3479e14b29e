// CUDA's vector types and dim3, with CUDA's sizes and alignments, for C and C++.
#ifndef __VECTOR_TYPES_H__
#define __VECTOR_TYPES_H__

#include <host_defines.h>

// Applies X(name, element type) to each family of vectors.
#define CUPORT_VECTOR_FAMILIES(X)                                                                  \
  X(char, signed char)                                                                             \
  X(uchar, unsigned char)                                                                          \
  X(short, short)                                                                                  \
  X(ushort, unsigned short)                                                                        \
  X(int, int)                                                                                      \
  X(uint, unsigned int)                                                                            \
  X(float, float)                                                                                  \
  CUPORT_WIDE_VECTOR_FAMILIES(X)

// The families of 8-byte elements, whose quads also come with the alignment in their name.
#define CUPORT_WIDE_VECTOR_FAMILIES(X)                                                             \
  X(long, long)                                                                                    \
  X(ulong, unsigned long)                                                                          \
  X(longlong, long long)                                                                           \
  X(ulonglong, unsigned long long)                                                                 \
  X(double, double)

#define CUPORT_VECTOR(name, alignment, ...)                                                        \
  typedef struct __align__(alignment) name {                                                       \
    __VA_ARGS__;                                                                                   \
  } name;

#define CUPORT_VECTORS(name, T)                                                                    \
  CUPORT_VECTOR(name##1, sizeof(T), T x)                                                           \
  CUPORT_VECTOR(name##2, 2 * sizeof(T), T x, y)                                                    \
  CUPORT_VECTOR(name##3, sizeof(T), T x, y, z)                                                     \
  CUPORT_VECTOR(name##4, sizeof(T) < 4 ? 4 * sizeof(T) : 16, T x, y, z, w)

#define CUPORT_ALIGNED_QUADS(name, T)                                                              \
  CUPORT_VECTOR(name##4_16a, 16, T x, y, z, w)                                                     \
  CUPORT_VECTOR(name##4_32a, 32, T x, y, z, w)

CUPORT_VECTOR_FAMILIES(CUPORT_VECTORS)
CUPORT_WIDE_VECTOR_FAMILIES(CUPORT_ALIGNED_QUADS)

#undef CUPORT_ALIGNED_QUADS
#undef CUPORT_VECTORS
#undef CUPORT_VECTOR

typedef struct dim3 {
  unsigned int x, y, z;
#if defined(__cplusplus) && __cplusplus >= 201103L
  __host__ __device__ constexpr dim3(unsigned int nx = 1, unsigned int ny = 1, unsigned int nz = 1)
      : x(nx), y(ny), z(nz) {}
  __host__ __device__ constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  __host__ __device__ constexpr operator uint3() const { return uint3{x, y, z}; }
#elif defined(__cplusplus)
  dim3(unsigned int nx = 1, unsigned int ny = 1, unsigned int nz = 1) : x(nx), y(ny), z(nz) {}
#endif
} dim3;

#endif
