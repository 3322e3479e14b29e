// What the translator makes of __int128 and its operators. Both kinds are this one struct, and the
// translator chooses the functions for a signed one.
//
// Where C++ leaves a result open, it is as for 64 bits: shifts are clamped, and conversions from
// floating point saturate.
#pragma once

#include <cuport/device/integer.h>

#ifdef __CUDA__
namespace __cuport::wide {

using Word = unsigned long long;

struct alignas(16) int128 {
  Word low, high;
};

__device__ inline int128 extend_unsigned(Word x) { return {x, 0}; }
__device__ inline int128 extend_signed(long long x) { return {(Word)x, (Word)(x >> 63)}; }
__device__ inline Word low_word(int128 x) { return x.low; }
__device__ inline bool is_nonzero(int128 x) { return (x.low | x.high) != 0; }
__device__ inline bool is_negative(int128 x) { return (long long)x.high < 0; }

__device__ inline int128 bit_and(int128 a, int128 b) { return {a.low & b.low, a.high & b.high}; }
__device__ inline int128 bit_or(int128 a, int128 b) { return {a.low | b.low, a.high | b.high}; }
__device__ inline int128 bit_xor(int128 a, int128 b) { return {a.low ^ b.low, a.high ^ b.high}; }
__device__ inline int128 complement(int128 x) { return {~x.low, ~x.high}; }

__device__ inline int128 add(int128 a, int128 b) {
  const Word low = a.low + b.low;
  return {low, a.high + b.high + (low < a.low)};
}
__device__ inline int128 subtract(int128 a, int128 b) {
  return {a.low - b.low, a.high - b.high - (a.low < b.low)};
}
__device__ inline int128 negate(int128 x) { return subtract({0, 0}, x); }
__device__ inline int128 multiply(int128 a, int128 b) {
  return {a.low * b.low, __umul64hi(a.low, b.low) + a.low * b.high + a.high * b.low};
}
__device__ inline int128 negate_if(bool negates, int128 x) { return negates ? negate(x) : x; }
__device__ inline int128 magnitude(int128 x) { return negate_if(is_negative(x), x); }

// -1, 0 or 1.
__device__ inline int compare_unsigned(int128 a, int128 b) {
  if (a.high != b.high) return a.high < b.high ? -1 : 1;
  return a.low < b.low ? -1 : a.low != b.low;
}
__device__ inline int compare_signed(int128 a, int128 b) {
  return compare_unsigned({a.low, a.high ^ 1ULL << 63}, {b.low, b.high ^ 1ULL << 63});
}

__device__ inline int128 shift_left(int128 x, Word count) {
  if (count >= 128) return {0, 0};
  if (count >= 64) return {0, x.low << (count & 63)};
  return {x.low << (count & 63), x.high << (count & 63) | x.low >> 1 >> (~count & 63)};
}
__device__ inline int128 shift_right_unsigned(int128 x, Word count) {
  if (count >= 128) return {0, 0};
  if (count >= 64) return {x.high >> (count & 63), 0};
  return {x.low >> (count & 63) | x.high << 1 << (~count & 63), x.high >> (count & 63)};
}
__device__ inline int128 shift_right_signed(int128 x, Word count) {
  const int128 sign = extend_signed((long long)x.high >> 63);
  return bit_xor(shift_right_unsigned(bit_xor(x, sign), count), sign);
}

// A step of long division in digits of 32 bits. The divisor's top bit is set, so that a guess from
// its top digit is at most two too large.
__device__ inline Word next_digit(Word& rest, unsigned digit, Word divisor) {
  const Word top = divisor >> 32;
  Word guess = rest / top, left = rest - guess * top;
  for (int i = 0; i < 2 && left >> 32 == 0; ++i) {
    if (guess >> 32 == 0 && guess * (unsigned)divisor <= (left << 32 | digit)) break;
    --guess;
    left += top;
  }
  rest = (rest << 32 | digit) - guess * divisor;
  return guess;
}

// For a quotient that fits a word.
__device__ inline Word divide_by_word(int128 x, Word divisor) {
  const int zeros = __clzll((long long)divisor) & 63;
  x = shift_left(x, zeros);
  Word rest = x.high;
  const Word upper = next_digit(rest, (unsigned)(x.low >> 32), divisor << zeros);
  return upper << 32 | next_digit(rest, (unsigned)x.low, divisor << zeros);
}

__device__ inline int128 divide_unsigned(int128 a, int128 b) {
  if (!is_nonzero(b)) return b;
  if ((a.high | b.high) == 0) return {a.low / b.low, 0};
  if (b.high == 0) {
    const Word high = a.high < b.low ? 0 : a.high / b.low;
    return {divide_by_word({a.low, a.high - high * b.low}, b.low), high};
  }
  // Dividing by the first 64 bits of `b` gives the quotient, or one more.
  const int zeros = __clzll((long long)b.high) & 63;
  Word guess = divide_by_word(shift_right_unsigned(a, 1), shift_left(b, zeros).high);
  guess >>= 63 - zeros;
  guess -= guess != 0;
  return {guess + (compare_unsigned(subtract(a, multiply({guess, 0}, b)), b) >= 0), 0};
}
__device__ inline int128 divide_signed(int128 a, int128 b) {
  return negate_if(is_negative(a) != is_negative(b), divide_unsigned(magnitude(a), magnitude(b)));
}
__device__ inline int128 remainder_unsigned(int128 a, int128 b) {
  return subtract(a, multiply(divide_unsigned(a, b), b));
}
__device__ inline int128 remainder_signed(int128 a, int128 b) {
  return subtract(a, multiply(divide_signed(a, b), b));
}

// It rounds once: the bits that a word cannot hold leave their mark in its last one.
template <class Floating> __device__ Floating to_real(int128 x, bool is_signed) {
  const bool negative = is_signed && is_negative(x);
  x = negate_if(negative, x);
  const int excess = 64 - __clzll((long long)x.high);
  const Word kept = shift_right_unsigned(x, excess).low | (shift_left(x, 64 - excess).low != 0);
  const Floating size =
      excess == 0 ? (Floating)kept : (Floating)kept * (Floating)(1ULL << (excess - 1)) * 2;
  return negative ? -size : size;
}

template <class Floating> __device__ int128 from_real(Floating x, bool is_signed) {
  constexpr Floating kWord = 0x1p64f;
  const int128 least = {0, 1ULL << 63};
  if (x != x) return least;
  const bool negative = x < 0;
  if (negative && !is_signed) return {0, 0};
  const Floating size = negative ? -x : x, words = size * (Floating)0x1p-64f;
  if (is_signed && words >= kWord / 2) return negative ? least : complement(least);
  if (words >= kWord) return complement({0, 0});
  const Word high = (Word)words;
  return negate_if(negative, {(Word)(size - (Floating)high * kWord), high});
}

__device__ inline float to_float(int128 x, bool is_signed) { return to_real<float>(x, is_signed); }
__device__ inline double to_double(int128 x, bool is_signed) {
  return to_real<double>(x, is_signed);
}
__device__ inline int128 from_float(float x, bool is_signed) { return from_real(x, is_signed); }
__device__ inline int128 from_double(double x, bool is_signed) { return from_real(x, is_signed); }

} // namespace __cuport::wide
#endif
