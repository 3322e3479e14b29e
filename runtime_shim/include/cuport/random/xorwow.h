// Marsaglia's xorwow generator ("Xorshift RNGs", 2003), seeded so that it gives cuRAND's numbers.
//
// Its 160 bits of shift register step linearly over GF(2). So n steps at once are the polynomial
// x^n, reduced by the step's characteristic polynomial and then applied to the register.
#pragma once

#include <host_defines.h>

namespace __cuport {

// A register, or the coefficients of a polynomial, lowest first.
struct Bits160 {
  unsigned words[5];

  __host__ __device__ bool bit(int index) const { return words[index / 32] >> index % 32 & 1; }
  __host__ __device__ void add(const Bits160& other) {
    for (int i = 0; i < 5; ++i) words[i] ^= other.words[i];
  }
};

__host__ __device__ inline void xorshift_step(Bits160& v) {
  const unsigned first = v.words[0] ^ v.words[0] >> 2;
  for (int i = 0; i < 4; ++i) v.words[i] = v.words[i + 1];
  v.words[4] ^= v.words[4] << 4 ^ first ^ first << 1;
}

__host__ __device__ inline Bits160 xorshift_product(const Bits160& a, const Bits160& b) {
  // The characteristic polynomial, without its term x^160.
  const Bits160 modulus = {{0x00060001, 0x08610030, 0x00062121, 0x0F3C0035, 0x00000F0E}};
  Bits160 product = {};
#pragma unroll 1
  for (int index = 159; index >= 0; --index) {
    const bool overflows = product.bit(159);
    for (int i = 4; i > 0; --i)
      product.words[i] = product.words[i] << 1 | product.words[i - 1] >> 31;
    product.words[0] <<= 1;
    if (overflows) product.add(modulus);
    if (b.bit(index)) product.add(a);
  }
  return product;
}

// Makes `count` jumps, of which `jump` is the polynomial of one.
__host__ __device__ inline void xorshift_jump(Bits160& v, Bits160 jump, unsigned long long count) {
  for (; count != 0; count /= 2) {
    if (count % 2 != 0) {
      Bits160 sum = {};
#pragma unroll 1
      for (int index = 0; index < 160; ++index) {
        if (jump.bit(index)) sum.add(v);
        xorshift_step(v);
      }
      v = sum;
    }
    if (count > 1) jump = xorshift_product(jump, jump);
  }
}

struct Xorwow {
  static constexpr unsigned kWeylStep = 362437;

  unsigned weyl;
  Bits160 v;

  __host__ __device__ void seed(unsigned long long seed) {
    const unsigned low = 1099087573u * ((unsigned)seed ^ 0xAAD26B49);
    const unsigned high = 2591861531u * ((unsigned)(seed >> 32) ^ 0xF7DCEFDD);
    weyl = 6615241 + low + high;
    v = {{123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high, 5783321 + low}};
  }
  __host__ __device__ unsigned next() {
    xorshift_step(v);
    weyl += kWeylStep;
    return v.words[4] + weyl;
  }
  __host__ __device__ void skip(unsigned long long count) {
    xorshift_jump(v, {{2}}, count);
    weyl += kWeylStep * (unsigned)count;
  }
  // Sequences lie 2^67 numbers apart.
  __host__ __device__ void skip_sequences(unsigned long long count) {
    xorshift_jump(v, {{0x26294934, 0x77BBC248, 0x1A87DAD0, 0x930052D4, 0x947E6DD2}}, count);
  }
};

} // namespace __cuport
