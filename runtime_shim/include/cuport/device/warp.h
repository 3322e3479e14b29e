// Barriers, shuffles, votes and matches, on top of the few operations that the translator lowers.
#pragma once

#include <cuport/device/builtin.h>
#include <cuport/device/thread_index.h>

CUPORT_INTRINSIC("barrier") void __syncthreads();
CUPORT_INTRINSIC("barrier_count") int __syncthreads_count(int predicate);
CUPORT_INTRINSIC("sync_warp") void __syncwarp(unsigned mask = 0xFFFFFFFF);
CUPORT_INTRINSIC("active_mask") unsigned __activemask();
CUPORT_INTRINSIC("ballot") unsigned __ballot_sync(unsigned mask, int predicate);
CUPORT_INTRINSIC("match_any") unsigned __match_any_sync(unsigned mask, unsigned value);

CUPORT_BUILTIN(pure bit_cast, "as_uint") unsigned __cuport_bits(float);
CUPORT_BUILTIN(pure bit_cast, "as_ulong") unsigned long long __cuport_bits(double);
CUPORT_BUILTIN(pure bit_cast, "as_float") float __cuport_real(unsigned);
CUPORT_BUILTIN(pure bit_cast, "as_double") double __cuport_real(unsigned long long);

#define CUPORT_WARP_FUNCTION __device__ inline

CUPORT_WARP_FUNCTION int __syncthreads_or(int predicate) {
  return __syncthreads_count(predicate) != 0;
}
CUPORT_WARP_FUNCTION int __syncthreads_and(int predicate) {
  return __syncthreads_count(!predicate) == 0;
}

CUPORT_WARP_FUNCTION int syncthreads_count(bool predicate) {
  return __syncthreads_count(predicate);
}
CUPORT_WARP_FUNCTION bool syncthreads_or(bool predicate) { return __syncthreads_or(predicate); }
CUPORT_WARP_FUNCTION bool syncthreads_and(bool predicate) { return __syncthreads_and(predicate); }

CUPORT_WARP_FUNCTION int __any_sync(unsigned mask, int predicate) {
  return __ballot_sync(mask, predicate) != 0;
}
CUPORT_WARP_FUNCTION int __all_sync(unsigned mask, int predicate) {
  return __ballot_sync(mask, !predicate) == 0;
}
CUPORT_WARP_FUNCTION int __uni_sync(unsigned mask, int predicate) {
  const unsigned yes = __ballot_sync(mask, predicate);
  const unsigned no = __ballot_sync(mask, !predicate);
  return yes == 0 || no == 0;
}
CUPORT_WARP_FUNCTION unsigned __ballot(int predicate) {
  return __ballot_sync(__activemask(), predicate);
}
CUPORT_WARP_FUNCTION int __any(int predicate) { return __any_sync(__activemask(), predicate); }
CUPORT_WARP_FUNCTION int __all(int predicate) { return __all_sync(__activemask(), predicate); }

// One shuffle for one type, as `expression`, and its old form without a mask.
#define CUPORT_SHUFFLE_OF(name, Lane, T, expression)                                               \
  CUPORT_WARP_FUNCTION T name##_sync(unsigned mask, T value, Lane lane, int width = 32) {          \
    return expression;                                                                             \
  }                                                                                                \
  CUPORT_WARP_FUNCTION T name(T value, Lane lane, int width = 32) {                                \
    return name##_sync(__activemask(), value, lane, width);                                        \
  }

#define CUPORT_SHUFFLE_AS(name, Lane, T, Bits)                                                     \
  CUPORT_SHUFFLE_OF(name, Lane, T, name##_sync(mask, (Bits)value, lane, width))

#define CUPORT_SHUFFLE_REAL(name, Lane, T)                                                         \
  CUPORT_SHUFFLE_OF(name, Lane, T,                                                                 \
                    __cuport_real(name##_sync(mask, __cuport_bits(value), lane, width)))

#define CUPORT_SHUFFLE(name, Lane, intrinsic)                                                      \
  CUPORT_INTRINSIC(intrinsic)                                                                      \
  unsigned name##_sync(unsigned mask, unsigned value, Lane lane, int width = 32);                  \
  CUPORT_WARP_FUNCTION unsigned name(unsigned value, Lane lane, int width = 32) {                  \
    return name##_sync(__activemask(), value, lane, width);                                        \
  }                                                                                                \
  CUPORT_SHUFFLE_OF(                                                                               \
      name, Lane, unsigned long long,                                                              \
      name##_sync(mask, (unsigned)value, lane, width) |                                            \
          (unsigned long long)name##_sync(mask, (unsigned)(value >> 32), lane, width) << 32)       \
  CUPORT_SHUFFLE_AS(name, Lane, int, unsigned)                                                     \
  CUPORT_SHUFFLE_AS(name, Lane, long, unsigned long long)                                          \
  CUPORT_SHUFFLE_AS(name, Lane, unsigned long, unsigned long long)                                 \
  CUPORT_SHUFFLE_AS(name, Lane, long long, unsigned long long)                                     \
  CUPORT_SHUFFLE_REAL(name, Lane, float)                                                           \
  CUPORT_SHUFFLE_REAL(name, Lane, double)

CUPORT_SHUFFLE(__shfl, int, "shuffle")
CUPORT_SHUFFLE(__shfl_up, unsigned, "shuffle_up")
CUPORT_SHUFFLE(__shfl_down, unsigned, "shuffle_down")
CUPORT_SHUFFLE(__shfl_xor, int, "shuffle_xor")

CUPORT_WARP_FUNCTION unsigned __match_any_sync(unsigned mask, unsigned long long value) {
  const unsigned low = __match_any_sync(mask, (unsigned)value);
  return low & __match_any_sync(mask, (unsigned)(value >> 32));
}

#define CUPORT_MATCH_ANY(T, bits)                                                                  \
  CUPORT_WARP_FUNCTION unsigned __match_any_sync(unsigned mask, T value) {                         \
    return __match_any_sync(mask, bits);                                                           \
  }
CUPORT_MATCH_ANY(int, (unsigned)value)
CUPORT_MATCH_ANY(long, (unsigned long long)value)
CUPORT_MATCH_ANY(unsigned long, (unsigned long long)value)
CUPORT_MATCH_ANY(long long, (unsigned long long)value)
CUPORT_MATCH_ANY(float, __cuport_bits(value))
CUPORT_MATCH_ANY(double, __cuport_bits(value))

template <class T>
CUPORT_WARP_FUNCTION unsigned __match_all_sync(unsigned mask, T value, int* all_equal) {
  const unsigned present = __ballot_sync(mask, 1);
  const bool equal = __match_any_sync(mask, value) == present;
  *all_equal = equal;
  return equal ? mask : 0;
}

#undef CUPORT_MATCH_ANY
#undef CUPORT_SHUFFLE
#undef CUPORT_SHUFFLE_REAL
#undef CUPORT_SHUFFLE_AS
#undef CUPORT_SHUFFLE_OF
#undef CUPORT_WARP_FUNCTION
