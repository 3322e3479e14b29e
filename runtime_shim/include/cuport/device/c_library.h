// The parts of the C library, beyond math and printf, that kernels may call.
#pragma once

#include <cuport/device/builtin.h>
#include <host_defines.h>
#include <stddef.h>

CUPORT_BUILTIN(varying clock, "cycle_count()") long long clock64();
CUPORT_BUILTIN(fence, "sleep_nanoseconds") void __nanosleep(unsigned nanoseconds);

// It counts an event for NVIDIA's profiler, which cannot see OpenCL kernels.
__device__ inline void __prof_trigger(int /*counter*/) {}

// The host compiler has the C library itself.
#ifdef __CUDA__
CUPORT_BUILTIN(pure, "(int)abs($0)") int abs(int);
CUPORT_BUILTIN(pure, "(long)abs($0)") long abs(long);
CUPORT_BUILTIN(pure, "(long)abs($0)") long long abs(long long);
CUPORT_BUILTIN(pure, "(long)abs($0)") long labs(long);
CUPORT_BUILTIN(pure, "(long)abs($0)") long long llabs(long long);

__device__ inline void* memcpy(void* to, const void* from, size_t size) {
  for (size_t i = 0; i < size; ++i) ((unsigned char*)to)[i] = ((const unsigned char*)from)[i];
  return to;
}

__device__ inline void* memset(void* to, int byte, size_t size) {
  for (size_t i = 0; i < size; ++i) ((unsigned char*)to)[i] = byte;
  return to;
}

// The C++ library's string views and comparisons come down to these.
__device__ inline int __cuport_builtin_memcmp(const void* left, const void* right, size_t size) {
  for (size_t i = 0; i < size; ++i) {
    const int difference = ((const unsigned char*)left)[i] - ((const unsigned char*)right)[i];
    if (difference != 0) return difference;
  }
  return 0;
}

__device__ inline size_t __cuport_builtin_strlen(const char* text) {
  size_t length = 0;
  while (text[length] != '\0') ++length;
  return length;
}

CUPORT_BUILTIN(varying clock, "cycle_count()") long clock();
#endif
