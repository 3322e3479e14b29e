// L'Ecuyer's combined multiple recursive generator MRG32k3a ("Good Parameters and Implementations
// for Combined Multiple Recursive Random Number Generators", 1999), seeded as cuRAND seeds it.
#pragma once

#include <host_defines.h>

namespace __cuport {

// The last three values of one of its two recurrences. A matrix moves them on by many steps.
template <unsigned kModulus> struct Recurrence {
  struct Matrix {
    unsigned at[3][3];
  };

  unsigned last[3];

  // The modulus is just below 2^32, so a high half is worth little, and no division is needed.
  __host__ __device__ static unsigned long long folded(unsigned long long x) {
    return (x >> 32) * (0 - kModulus) + (unsigned)x;
  }
  __host__ __device__ static unsigned reduced(unsigned long long x) {
    x = folded(folded(x));
    return x < kModulus ? x : x - kModulus;
  }
  __host__ __device__ static unsigned dot(const unsigned* row, unsigned x, unsigned y, unsigned z) {
    return reduced(folded(1ULL * row[0] * x) + folded(1ULL * row[1] * y) +
                   folded(1ULL * row[2] * z));
  }
  __host__ __device__ void seed(unsigned outer, unsigned middle) {
    last[0] = last[2] = reduced(12345ULL * outer);
    last[1] = reduced(12345ULL * middle);
  }
  __host__ __device__ unsigned push(unsigned long long sum) {
    last[0] = last[1];
    last[1] = last[2];
    return last[2] = reduced(sum);
  }
  __host__ __device__ void jump(Matrix m, unsigned long long count) {
    // Unrolled for a constant count, this takes AMD's compiler minutes.
#pragma unroll 1
    while (count != 0) {
      const Recurrence old = *this;
      for (int i = 0; i < 3 && count % 2 != 0; ++i)
        last[i] = dot(m.at[i], old.last[0], old.last[1], old.last[2]);
      if ((count /= 2) == 0) break;
      const Matrix root = m;
      for (int i = 0; i < 3; ++i)
        for (int j = 0; j < 3; ++j)
          m.at[i][j] = dot(root.at[i], root.at[0][j], root.at[1][j], root.at[2][j]);
    }
  }
};

struct Mrg {
  static constexpr unsigned kFirst = 4294967087, kSecond = 4294944443;

  Recurrence<kFirst> first;
  Recurrence<kSecond> second;

  __host__ __device__ void seed(unsigned long long seed) {
    const unsigned low = seed == 0 ? 1 : (unsigned)seed ^ 0x55555555;
    const unsigned high = seed == 0 ? 1 : (unsigned)(seed >> 32) ^ 0xAAAAAAAA;
    first.seed(low, high);
    second.seed(high, low);
  }
  // From 1 to kFirst.
  __host__ __device__ unsigned step() {
    const unsigned x =
        first.push(1403580ULL * first.last[1] + 810728ULL * (kFirst - first.last[0]));
    const unsigned y =
        second.push(527612ULL * second.last[2] + 1370589ULL * (kSecond - second.last[0]));
    return x > y ? x - y : x - y + kFirst;
  }
  // cuRAND's two factors stretch that over all words, and shrink it to (0, 1].
  __host__ __device__ unsigned next() { return (unsigned)(step() * 1.000000048662); }
  __host__ __device__ double next_uniform() { return step() * 2.3283065498378288e-10; }

  __host__ __device__ void skip(unsigned long long count) {
    first.jump({{{0, 1, 0}, {0, 0, 1}, {kFirst - 810728, 1403580, 0}}}, count);
    second.jump({{{0, 1, 0}, {0, 0, 1}, {kSecond - 1370589, 0, 527612}}}, count);
  }
  // The matrices above to the power of 2^76. The other generators call this distance a sequence.
  __host__ __device__ void skip_sequences(unsigned long long count) {
    first.jump({{{82758667, 1871391091, 4127413238},
                 {3672831523, 69195019, 1871391091},
                 {3672091415, 3528743235, 69195019}}},
               count);
    second.jump({{{1511326704, 3759209742, 1610795712},
                  {4292754251, 1511326704, 3889917532},
                  {3859662829, 4292754251, 3708466080}}},
                count);
  }
  // And to the power of 2^127.
  __host__ __device__ void skip_streams(unsigned long long count) {
    first.jump({{{2427906178, 3580155704, 949770784},
                 {226153695, 1230515664, 3580155704},
                 {1988835001, 986791581, 1230515664}}},
               count);
    second.jump({{{1464411153, 277697599, 1610723613},
                  {32183930, 1464411153, 1022607788},
                  {2824425944, 32183930, 2093834863}}},
                count);
  }
};

} // namespace __cuport
