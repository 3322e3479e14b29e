// The counter-based generator Philox4x32-10 (Salmon and others, "Parallel Random Numbers: As Easy
// as 1, 2, 3", 2011). The seed is its key, and the high half of its counter numbers the sequence.
#pragma once

#include <vector_functions.h>

namespace __cuport {

struct Philox {
  unsigned long long key, position, sequence;
  unsigned used; // How many numbers of `block` have been given out.
  uint4 block;

  __host__ __device__ void seed(unsigned long long seed) {
    key = seed;
    position = sequence = used = 0;
    refill();
  }
  __host__ __device__ unsigned next() {
    const unsigned number = window(block, block).x;
    if (++used == 4) {
      used = 0;
      advance(1);
    }
    return number;
  }
  __host__ __device__ uint4 next_four() {
    const uint4 old = block;
    advance(1);
    return window(old, block);
  }
  __host__ __device__ void skip(unsigned long long count) {
    const unsigned long long blocks = count / 4 + (used + count % 4) / 4;
    used = (used + count) % 4;
    advance(blocks); // Even by none, so that the compiler can drop the blocks made before.
  }
  __host__ __device__ void skip_sequences(unsigned long long count) {
    sequence += count;
    refill();
  }

  // The four numbers of two blocks that follow the used ones.
  __host__ __device__ uint4 window(uint4 first, uint4 second) const {
    if (used & 2) {
      first = make_uint4(first.z, first.w, second.x, second.y);
      second.x = second.z;
    }
    if (used & 1) first = make_uint4(first.y, first.z, first.w, second.x);
    return first;
  }
  __host__ __device__ void advance(unsigned long long blocks) {
    position += blocks;
    sequence += position < blocks;
    refill();
  }
  __host__ __device__ void refill() {
    uint4 words = make_uint4(position, position >> 32, sequence, sequence >> 32);
    for (unsigned round = 0; round < 10; ++round) {
      const unsigned long long low = 0xD2511F53ULL * words.x, high = 0xCD9E8D57ULL * words.z;
      const unsigned key_low = (unsigned)key + round * 0x9E3779B9;
      const unsigned key_high = (unsigned)(key >> 32) + round * 0xBB67AE85;
      words = make_uint4((unsigned)(high >> 32) ^ words.y ^ key_low, high,
                         (unsigned)(low >> 32) ^ words.w ^ key_high, low);
    }
    block = words;
  }
};

} // namespace __cuport
