// What the repairs of nvcc's dialect write into a source. Clang and the host compiler both read
// the repaired text.
#pragma once

#include <stddef.h>

#ifdef __CUDA__
// A __shared__ object whose type has a constructor. The translator makes it shared again.
#define CUPORT_SHARED_OBJECT __attribute__((annotate("cuport:shared")))
#else
#define CUPORT_SHARED_OBJECT

namespace __cuport {
template <class T> constexpr size_t alignment() { return alignof(T); }
template <size_t kBytes> constexpr size_t alignment() { return kBytes; }
} // namespace __cuport
#ifndef __clang__
#define _Alignas(...) __attribute__((aligned(__cuport::alignment<__VA_ARGS__>())))
#endif
#endif

// These follow the declarator of an array whose size is not a constant.
#if defined(__CUDA__) || defined(__clang__)
#define CUPORT_ZEROED(array)                                                                       \
  ;                                                                                                \
  static_assert(__is_trivial(__remove_all_extents(__typeof__(array))), "use a vector");            \
  __builtin_memset(array, 0, sizeof array)
#define CUPORT_INITIALIZED(array, ...)                                                             \
  CUPORT_ZEROED(array);                                                                            \
  {                                                                                                \
    __remove_all_extents(__typeof__(array)) __first[] = __VA_ARGS__;                               \
    __builtin_memcpy(array, __first, sizeof __first);                                              \
  }
#else
#define CUPORT_ZEROED(array) = {}
#define CUPORT_INITIALIZED(array, ...) = __VA_ARGS__
#endif
