// The two 8-bit formats of floating point, named by their bits of fraction. With 2, it is the high
// byte of a half. With 3, it has no infinity, and only the largest magnitude is NaN.
#pragma once

#include <cuda_fp16.h>

namespace __cuport {

constexpr unsigned kByteSign = 0x80, kByteNan = 0x7F, kByteInfinity = 0x7C;

#ifdef __CUDA_ARCH__
// Single instructions of NVIDIA's cards.
__device__ inline unsigned short floats_to_e4m3(float first, float second) {
  unsigned short pair;
  asm("cvt.rn.satfinite.e4m3x2.f32 %0, %1, %2;" : "=h"(pair) : "f"(second), "f"(first));
  return pair;
}
__device__ inline unsigned short floats_to_e5m2(float first, float second) {
  unsigned short pair;
  asm("cvt.rn.satfinite.e5m2x2.f32 %0, %1, %2;" : "=h"(pair) : "f"(second), "f"(first));
  return pair;
}
__device__ inline unsigned e4m3_to_halves(unsigned short pair) {
  unsigned halves;
  asm("cvt.rn.f16x2.e4m3x2 %0, %1;" : "=r"(halves) : "h"(pair));
  return halves;
}
#endif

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

// The second number goes to the high byte.
template <class Floating>
__host__ __device__ unsigned short round_to_bytes(int fraction_bits, bool saturate, Floating first,
                                                  Floating second) {
#ifdef __CUDA_ARCH__
  if constexpr (sizeof(Floating) == sizeof(float)) {
    if (__cuport_is_nvidia_since(89)) {
      if (saturate && fraction_bits == 3) return floats_to_e4m3(first, second);
      if (saturate) return floats_to_e5m2(first, second);
    }
  }
#endif
  return round_to_byte(fraction_bits, saturate, second) << 8 |
         round_to_byte(fraction_bits, saturate, first);
}

// Exact: the bits of a half.
__host__ __device__ inline unsigned short widen_byte(int fraction_bits, unsigned char byte) {
#ifdef __CUDA_ARCH__
  if (__cuport_is_nvidia_since(89)) {
    if (fraction_bits == 3) return e4m3_to_halves(byte);
  }
#endif
  const unsigned sign = (byte & kByteSign) << 8, magnitude = byte & kByteNan;
  if (magnitude > (fraction_bits == 3 ? kByteNan - 1 : kByteInfinity)) return kNarrowNan;
  if (fraction_bits == 2) return byte << 8;
  // In a half's place, the exponent's bias is 8 too large.
  return sign | float_to_half(half_to_float(magnitude << 7) * 256);
}

} // namespace __cuport
