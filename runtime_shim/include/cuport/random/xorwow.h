// Marsaglia's xorwow generator ("Xorshift RNGs", 2003), seeded so that it gives cuRAND's numbers.
//
// Its 160 bits of shift register step linearly over GF(2). So n steps at once are the polynomial
// x^n, reduced by the step's characteristic polynomial and then applied to the register.
#pragma once

#include <host_defines.h>

namespace __cuport {

struct Bits160 {
  unsigned words[5];
};

__host__ __device__ inline void xorshift_step(Bits160& v) {
  const unsigned first = v.words[0] ^ v.words[0] >> 2;
  for (int i = 0; i < 4; ++i) v.words[i] = v.words[i + 1];
  v.words[4] ^= v.words[4] << 4 ^ first ^ first << 1;
}

// Makes `count` jumps of 2^`power` steps.
__host__ __device__ inline void xorshift_jump(Bits160& v, int power, unsigned long long count) {
  static constexpr unsigned kJumps[131][5] = {
#include <cuport/random/xorwow_jumps.inc>
  };
  for (; count != 0; count /= 2, ++power) {
    if (count % 2 == 0) continue;
    Bits160 sum = {};
#pragma unroll 1
    for (int word = 0; word < 5; ++word) {
      const unsigned terms = kJumps[power][word];
      for (int term = 0; term < 32; ++term) {
        const unsigned mask = -(terms >> term & 1);
        for (int i = 0; i < 5; ++i) sum.words[i] ^= v.words[i] & mask;
        xorshift_step(v);
      }
    }
    v = sum;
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
    xorshift_jump(v, 0, count);
    weyl += kWeylStep * (unsigned)count;
  }
  // Sequences lie 2^67 numbers apart.
  __host__ __device__ void skip_sequences(unsigned long long count) { xorshift_jump(v, 67, count); }
};

} // namespace __cuport
