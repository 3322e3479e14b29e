// Arithmetic that several tables of operations share.
#pragma once

#include "tests/amd/gpu/base.h"

#include <algorithm>
#include <bit>
#include <limits>

namespace gfx {

template <class Integer> Integer saturated(f64 value) {
  using Limits = std::numeric_limits<Integer>;
  return value != value ? 0 : Integer(std::clamp<f64>(value, Limits::min(), Limits::max()));
}

template <class Real> bool has_sign(Real value) { return bits(value) >> (8 * sizeof value - 1); }

// These ignore a NaN, and put -0 below 0.
template <class Real> Real smaller(Real a, Real b) {
  return __builtin_isnan(b) || a < b || (a == b && has_sign(a)) ? a : b;
}
template <class Real> Real larger(Real a, Real b) {
  return __builtin_isnan(b) || a > b || (a == b && !has_sign(a)) ? a : b;
}

template <class T> T median(T a, T b, T c) {
  return std::max(std::min(a, b), std::min(std::max(a, b), c));
}

// It is extended with its sign if the type has one.
template <class T> T bit_field(T value, u32 start, u32 width) {
  constexpr u32 kBits = 8 * sizeof(T);
  if (width == 0) return 0;
  value >>= start;
  return width >= kBits ? value : T(value << (kBits - width)) >> (kBits - width);
}

template <class T> T reversed_bits(T value) {
  T result = 0;
  for (unsigned bit = 0; bit < 8 * sizeof value; ++bit) result = result << 1 | (value >> bit & 1);
  return result;
}

// Each of these gives -1 if there is no such bit.
template <class T> int first_one_from_top(T value) { return value ? std::countl_zero(value) : -1; }
template <class T> int first_one(T value) { return value ? std::countr_zero(value) : -1; }
inline int first_unlike_sign(i32 value) { return first_one_from_top<u32>(value ^ (value >> 31)); }

} // namespace gfx
