// Conversions to and from 16-bit floating point in integer arithmetic, for the host and for the
// cases that devices have no instruction for. A format is named by its bits of fraction: 10 for
// half and 7 for bfloat16.
#pragma once

#include <host_defines.h>
#include <limits>
#include <math.h>
#include <string.h>

namespace __cuport {

enum Rounding { kToNearest, kToZero, kUpwards, kDownwards };

constexpr unsigned short kNarrowSign = 0x8000, kNarrowNan = 0x7FFF;

__host__ __device__ constexpr unsigned short narrow_infinity(int fraction_bits) {
  return kNarrowNan >> fraction_bits << fraction_bits;
}
__host__ __device__ constexpr int narrow_bias(int fraction_bits) {
  return (1 << (14 - fraction_bits)) - 1;
}

// Rounds magnitude * 2^exponent.
__host__ __device__ inline unsigned short round_narrow(int fraction_bits, Rounding rounding,
                                                       bool negative, unsigned long long magnitude,
                                                       int exponent) {
  const unsigned sign = negative ? kNarrowSign : 0;
  if (magnitude == 0) return sign;
  const int leading_zeros = __builtin_clzll(magnitude);
  magnitude <<= leading_zeros;
  const int field = exponent + 63 - leading_zeros + narrow_bias(fraction_bits);
  const int dropped = 63 - fraction_bits + (field < 1 ? 1 - field : 0);
  const unsigned kept = dropped < 64 ? (unsigned)(magnitude >> dropped) : 0;
  const unsigned long long tie = 1ULL << 63;
  const unsigned long long rest = dropped <= 64 ? magnitude << (64 - dropped) : 1;
  const bool outwards = rounding == (negative ? kDownwards : kUpwards);
  const bool carry = rounding == kToNearest ? rest > tie - kept % 2 : outwards && rest != 0;
  // The leading 1 of `kept` completes the exponent's field.
  const unsigned bits = ((field < 1 ? 0 : field - 1) << fraction_bits) + kept + carry;
  const unsigned largest = narrow_infinity(fraction_bits) - !(rounding == kToNearest || outwards);
  return sign | (bits < largest ? bits : largest);
}

// Rounds a float or a double, whose bits fit the type Bits.
template <class Bits, class Floating>
__host__ __device__ unsigned short narrow_real(int fraction_bits, Rounding rounding,
                                               Floating value) {
  constexpr int kFraction = std::numeric_limits<Floating>::digits - 1;
  constexpr int kBias = std::numeric_limits<Floating>::max_exponent - 1;
  Bits bits;
  memcpy(&bits, &value, sizeof bits);
  const bool negative = bits >> (8 * sizeof bits - 1);
  const int field = bits >> kFraction & (2 * kBias + 1);
  const Bits one = (Bits)1 << kFraction, fraction = bits & (one - 1);
  const int bias = narrow_bias(fraction_bits), dropped = kFraction - fraction_bits;
  // The usual case, in which a host loop spends its time. A carry goes on into the exponent.
  if (rounding == kToNearest && field > kBias - bias && field <= kBias + bias) {
    const Bits moved = (Bits)(field - kBias + bias) << kFraction | fraction;
    const Bits below_tie = ((Bits)1 << (dropped - 1)) - 1;
    return (negative ? kNarrowSign : 0) | (moved + below_tie + (moved >> dropped & 1)) >> dropped;
  }
  if (field == 2 * kBias + 1)
    return fraction ? kNarrowNan : (negative ? kNarrowSign : 0) | narrow_infinity(fraction_bits);
  return round_narrow(fraction_bits, rounding, negative, field ? one | fraction : fraction,
                      (field ? field : 1) - kBias - kFraction);
}

template <class Integer>
__host__ __device__ unsigned short narrow_integer(int fraction_bits, Rounding rounding,
                                                  Integer value) {
  const bool negative = std::numeric_limits<Integer>::is_signed && (long long)value < 0;
  const unsigned long long bits = value;
  return round_narrow(fraction_bits, rounding, negative, negative ? 0 - bits : bits, 0);
}

inline float widen_narrow(int fraction_bits, unsigned short bits) {
  const unsigned magnitude = bits & kNarrowNan;
  unsigned wide = magnitude << (23 - fraction_bits);
  if (fraction_bits == 10) {
    if (magnitude < 0x400) return (bits & kNarrowSign ? -1.0f : 1.0f) * magnitude / (1 << 24);
    wide += (magnitude < narrow_infinity(10) ? 127 - 15 : 255 - 31) << 23;
  }
  if (magnitude > narrow_infinity(fraction_bits)) wide = 0x7FC00000;
  wide |= (unsigned)(bits & kNarrowSign) << 16;
  float value;
  memcpy(&value, &wide, sizeof value);
  return value;
}

// NaN gives 0.
__host__ __device__ inline float within_unit(float value) {
#ifdef __CUDA_ARCH__
  return __saturatef(value);
#else
  return value > 0 ? fminf(value, 1) : 0.0f;
#endif
}

// Truncates and saturates. As in CUDA, NaN gives 0, or the top bit alone in a 64-bit type.
template <class Integer> __host__ __device__ Integer saturated(float value) {
#ifdef __CUDA_ARCH__
  if (sizeof(Integer) >= 4) return (Integer)value;
#endif
  constexpr Integer kLeast = std::numeric_limits<Integer>::min();
  constexpr Integer kMost = std::numeric_limits<Integer>::max();
  if (value != value) return sizeof(Integer) == 8 ? (Integer)(1ULL << 63) : 0;
  return value <= (float)kLeast ? kLeast : value >= (float)kMost ? kMost : (Integer)value;
}

} // namespace __cuport
