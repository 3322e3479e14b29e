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
    const unsigned number = used == 0   ? block.x
                            : used == 1 ? block.y
                            : used == 2 ? block.z
                                        : block.w;
    skip(1);
    return number;
  }
  __host__ __device__ void skip(unsigned long long count) {
    const unsigned long long blocks = count / 4 + (used + count % 4) / 4;
    used = (used + count) % 4;
    if (blocks == 0) return;
    position += blocks;
    sequence += position < blocks;
    refill();
  }
  __host__ __device__ void skip_sequences(unsigned long long count) {
    sequence += count;
    refill();
  }

  __host__ __device__ void refill() {
    block = make_uint4(position, position >> 32, sequence, sequence >> 32);
    for (unsigned round = 0; round < 10; ++round) {
      const unsigned long long low = 0xD2511F53ULL * block.x, high = 0xCD9E8D57ULL * block.z;
      block = make_uint4(high >> 32 ^ block.y ^ (key + round * 0x9E3779B9), high,
                         low >> 32 ^ block.w ^ ((key >> 32) + round * 0xBB67AE85), low);
    }
  }
};

} // namespace __cuport
