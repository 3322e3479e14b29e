// Integers of 128 bits give the results on the device that the host's compiler gives.
#include "../check.h"

#include <cstring>

using Signed = __int128;
using Unsigned = unsigned __int128;
using Word = unsigned long long;

__host__ __device__ constexpr Unsigned join(Word high, Word low) {
  return Unsigned(high) << 64 | low;
}
enum class Far : Signed { kBelow = -Signed(join(1, 2)), kAbove = join(3, 4) };
struct Tagged {
  char tag;
  Signed value;
};

template <class T> __host__ __device__ Word bits_of(T real) {
  Word bits = 0;
  memcpy(&bits, &real, sizeof real);
  return bits;
}

constexpr int kResults = 13;
template <class T> __host__ __device__ void operate(T a, T b, Unsigned *out) {
  const int count = int(b) & 127;
  const bool divides = b != 0 && b != T(-1);
  out[0] = Unsigned(a) + b;
  out[1] = Unsigned(a) - b;
  out[2] = Unsigned(a) * b;
  out[3] = divides ? a / b : 0;
  out[4] = divides ? a % b : 0;
  out[5] = Unsigned(a) << count;
  out[6] = a >> (b & 127);
  out[7] = ((a & b) | (~a ^ -Unsigned(b)));
  out[8] = (a < b) + 2 * (a <= b) + 4 * (a > b) + 8 * (a >= b) + 16 * (a == b) + 32 * !a;
  out[9] = join(bits_of(float(a / 2)), bits_of(double(a)));
  out[10] = T(double(a / 4) * 1.25);
  out[11] = T(float(a / 4));
  out[12] = T(short(a)) + T(unsigned(b)) + T((long long)a) + T(bool(b));
}

__global__ void operate_on_pairs(const Unsigned *values, int count, Unsigned *out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count * count) return;
  operate<Signed>(values[i / count], values[i % count], out + 2 * i * kResults);
  operate<Unsigned>(values[i / count], values[i % count], out + (2 * i + 1) * kResults);
}

constexpr int kChanges = 10;
__host__ __device__ void change(Tagged given, Signed three, Signed *out) {
  constexpr Signed kTable[] = {-1, join(5, 6), Signed(Far::kBelow), 7};
  Signed x = given.value, *next = out, zeros[2] = {};
  *next++ = x++;
  *next++ = --x;
  *next = 1;
  (*next++ += x) *= given.tag;
  ++(x -= 2) >>= three;
  *next++ = x;
  int narrow = 1000;
  narrow /= -three;
  narrow ^= 1 << three;
  *next++ = narrow;
  x *= 0.5;
  *next++ = x;
  out[three + 3] = kTable[three - 1] + *(three + kTable) + zeros[three & 1];
  next += three - 2;
  *next++ = Signed(x > 0 ? Far::kAbove : Far::kBelow);
  double real = 1;
  real += x;
  *next++ = real;
  *next = (Signed *)Unsigned(size_t(next)) - out + Signed();
}

__device__ Signed total = -Signed(join(9, 1));

__global__ void change_and_sum(Tagged given, Signed three, Signed *out) {
  __shared__ Signed parts[8];
  parts[threadIdx.x] = Signed(threadIdx.x) << 100;
  __syncthreads();
  if (threadIdx.x != 0) return;
  change(given, three, out);
  for (const Signed &part : parts) total += part;
}

void check_same(const Unsigned *got, const Unsigned *want, size_t count) {
  const auto words = [&](const Unsigned *values) {
    std::vector<Word> all(2 * count);
    memcpy(all.data(), values, count * sizeof *values);
    return all;
  };
  CHECK_ALL(words(got), words(want));
}

// Edges, halfway cases of rounding, and digits that make long division guess wrongly.
std::vector<Unsigned> operands() {
  const Word top = 1ULL << 63, all = ~0ULL;
  std::vector<Unsigned> values = {0, 1, 3, 64, 127, all, top, top + 0xFFFFFFFF, join(1, 0),
                                  join(all, all), join(top, 0), join(top - 1, all),
                                  join(1 << 24 | 1, 0), join(1 << 24 | 1, 1), join(1, 1 << 11),
                                  join(1, (1 << 11) + 1), join(top + 0xFFFFFFFE, all),
                                  join(top, 0xFFFFFFFE), join(all, 0)};
  Unsigned state = 1;
  for (int shift = 0; shift < 128; shift += 3) {
    state = state * join(0x2360ED051FC65DA4, 0x4385DF649FCCF645) + 1;
    values.push_back(shift % 2 ? state >> shift : Unsigned(Signed(state) >> shift));
  }
  return values;
}

int main() {
  const std::vector<Unsigned> values = operands();
  const int count = int(values.size());
  std::vector<Unsigned> want(2 * kResults * count * count);
  for (int i = 0; i < count * count; ++i) {
    operate<Signed>(values[i / count], values[i % count], &want[2 * i * kResults]);
    operate<Unsigned>(values[i / count], values[i % count], &want[(2 * i + 1) * kResults]);
  }
  Unsigned *out = device_array<Unsigned>(want.size());
  operate_on_pairs<<<(count * count + 63) / 64, 64>>>(upload(values), count, out);
  check_same(download(out, want.size()).data(), want.data(), want.size());

  const Tagged given = {-3, join(77, ~0ULL)};
  change(given, 3, (Signed *)want.data());
  change_and_sum<<<1, 8>>>(given, 3, (Signed *)out);
  check_same(download(out, kChanges).data(), want.data(), kChanges);
  Signed sum = 0;
  CUDA_OK(cudaMemcpyFromSymbol(&sum, total, sizeof sum));
  CHECK(sum == (Signed(28) << 100) - Signed(join(9, 1)));
  puts("PASS");
}
