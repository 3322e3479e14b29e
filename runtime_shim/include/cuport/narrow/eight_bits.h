// The two 8-bit formats of floating point, named by their bits of fraction. With 2, it is the high
// byte of a half. With 3, it has no infinity, and only the largest magnitude is NaN.
#pragma once

#include <cuda_fp16.h>

namespace __cuport {

constexpr unsigned kByteSign = 0x80, kByteNan = 0x7F, kByteInfinity = 0x7C;

// Rounds to the nearest, ties to even. What is too large saturates, or becomes infinity or NaN.
__host__ __device__ inline unsigned char round_to_byte(int fraction_bits, bool saturate,
                                                       double value) {
  unsigned long long bits;
  memcpy(&bits, &value, sizeof bits);
  if (value != value) return kByteNan;
  const int field = (int)(bits >> 52 & 0x7FF) - 1023 + (1 << (6 - fraction_bits)) - 1;
  const int lost = 52 - fraction_bits + (field < 1 ? 1 - field : 0);
  const int dropped = lost < 54 ? lost : 54;
  const unsigned long long one = 1ULL << 52, significand = one | (bits & (one - 1));
  const unsigned long long below_tie = (1ULL << (dropped - 1)) - 1;
  const unsigned kept = (significand + below_tie + (significand >> dropped & 1)) >> dropped;
  // The leading 1 of `kept` completes the exponent's field.
  const unsigned magnitude = ((field < 1 ? 0 : field - 1) << fraction_bits) + kept;
  const unsigned limit = (fraction_bits == 3 ? kByteNan : kByteInfinity) - saturate;
  return (bits >> 56 & kByteSign) | (magnitude < limit ? magnitude : limit);
}

// Exact: the bits of a half.
__host__ __device__ inline unsigned short widen_byte(int fraction_bits, unsigned char byte) {
  const unsigned sign = (byte & kByteSign) << 8, magnitude = byte & kByteNan;
  if (magnitude > (fraction_bits == 3 ? kByteNan - 1 : kByteInfinity)) return kNarrowNan;
  if (fraction_bits == 2) return byte << 8;
  // In a half's place, the exponent's bias is 8 too large.
  return sign | float_to_half(half_to_float(magnitude << 7) * 256);
}

} // namespace __cuport
