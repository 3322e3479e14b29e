// One dimension of a Sobol sequence. Number n is the sum, without carries, of the direction numbers
// at the bits of n's Gray code (Antonov and Saleev, 1979), so each step adds one of them.
#pragma once

#include <host_defines.h>

namespace __cuport {

template <class Word> struct Sobol {
  static constexpr int kBits = 8 * sizeof(Word);

  Word index, value, scramble;
  Word directions[kBits];

  __host__ __device__ void start(const Word* from, Word scramble_with, Word offset) {
    for (int bit = 0; bit < kBits; ++bit) directions[bit] = from[bit];
    scramble = scramble_with;
    index = 0;
    skip(offset);
  }
  __host__ __device__ void skip(Word count) {
    index += count;
    value = scramble;
    for (int bit = 0; bit < kBits; ++bit)
      if ((index ^ index >> 1) >> bit & 1) value ^= directions[bit];
  }
  __host__ __device__ Word next() {
    const Word number = value;
    int bit = 0;
    while (bit < kBits - 1 && (index >> bit & 1)) ++bit;
    value ^= directions[bit];
    ++index;
    return number;
  }
};

} // namespace __cuport
