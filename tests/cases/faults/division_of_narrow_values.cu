// Divisions whose operands are known to have many copies of their top bit. A compiler may divide such
// values in fewer bits, which is wrong if the bits are ones, or if the quotient needs one bit more.
#include "../check.h"

#include <climits>

using u64 = unsigned long long;
using i64 = long long;
constexpr int kResults = 24;

__host__ __device__ unsigned quotient(unsigned a, unsigned b) { return a / b; }

// The caller gives thread 0 of 6, and the values that the names say.
__host__ __device__ void divide(u64* out, unsigned thread, unsigned threads, int minus_five,
                                int thousand, int minus_one, int least, short least_short) {
  *out++ = ~0ull / thousand; // The usual test for overflow of a product.
  *out++ = ~0ull % thousand;
  *out++ = (u64)minus_five / thousand;
  *out++ = (u64)minus_five % thousand;
  *out++ = (u64)minus_five / 1000;
  *out++ = ~0ull / (unsigned short)thousand;
  *out++ = (unsigned)minus_one / (u64)minus_five;
  *out++ = (unsigned)minus_one % (u64)minus_five;
  u64 updated = minus_five;
  *out++ = updated /= thousand;

  *out++ = (thread - 1) % threads; // A neighbour in a ring.
  *out++ = (thread - 1) / threads;
  *out++ = ~0u / (unsigned short)thousand;
  *out++ = (unsigned)(short)minus_five % (unsigned char)thousand;
  *out++ = (unsigned short)minus_one / (unsigned)(signed char)minus_five;
  *out++ = (unsigned short)minus_one % (unsigned)(signed char)minus_five;
  *out++ = quotient((signed char)minus_five, (unsigned char)thousand);
  *out++ = (thread - 1ull) % threads;

  *out++ = (i64)least / minus_one;
  *out++ = (i64)least % minus_one;
  *out++ = (i64)least_short / (short)minus_one;
  *out++ = least_short / (short)minus_one;
  *out++ = least_short % (short)minus_one;
  *out++ = (signed char)(least_short >> 8) / (signed char)minus_one;
  *out++ = (least >> 8) / (minus_one >> 8);
}

__global__ void kernel(u64* out, int minus_five, int thousand, int minus_one, int least,
                       short least_short) {
  divide(out + kResults * threadIdx.x, threadIdx.x, blockDim.x, minus_five, thousand, minus_one, least,
         least_short);
}

int main() {
  u64* out = device_array<u64>(6 * kResults);
  kernel<<<1, 6>>>(out, -5, 1000, -1, INT_MIN, SHRT_MIN);
  std::vector<u64> want(6 * kResults);
  for (unsigned thread = 0; thread < 6; ++thread)
    divide(&want[kResults * thread], thread, 6, -5, 1000, -1, INT_MIN, SHRT_MIN);
  CHECK_ALL(download(out, want.size()), want);
  puts("PASS");
}
