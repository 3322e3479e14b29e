// How random bits become numbers in (0, 1], for cuRAND's device and host functions alike.
#pragma once

#include <host_defines.h>

namespace __cuport {

constexpr float kWordStep = 1.0f / (1ULL << 32);
constexpr double kDoubleStep = 1.0 / (1ULL << 53);

__host__ __device__ inline float unit_float(unsigned bits) {
  return (float)bits * kWordStep + kWordStep / 2;
}
__host__ __device__ inline float unit_float(unsigned long long bits) {
  return unit_float((unsigned)(bits >> 32));
}

__host__ __device__ inline double unit_double(unsigned bits) {
  return bits * (double)kWordStep + kWordStep;
}
__host__ __device__ inline double unit_double(unsigned long long bits) {
  return (double)(bits >> 11) * kDoubleStep + kDoubleStep / 2;
}
__host__ __device__ inline double unit_double(unsigned low, unsigned high) {
  return (double)(low ^ (unsigned long long)high << 21) * kDoubleStep + kDoubleStep / 2;
}

// A quasi-random normal number is the inverse of the normal distribution. This is the chance of the
// nearer tail, which keeps its precision.
template <class Word> __host__ __device__ bool is_upper_tail(Word bits) {
  return bits > ~Word() / 2 + 1;
}
template <class Word> __host__ __device__ Word tail_bits(Word bits) {
  return is_upper_tail(bits) ? ~bits : bits;
}
__host__ __device__ inline double tail_chance(unsigned bits) {
  return (tail_bits(bits) + 0.5) * kWordStep;
}
__host__ __device__ inline double tail_chance(unsigned long long bits) {
  return unit_double(tail_bits(bits));
}

} // namespace __cuport
