// The intrinsics on bits and on packed lanes, against plain arithmetic on the host.
#include "../check.h"
#include <algorithm>

using Word = unsigned;

// Applies `f` to each pair of lanes of type Lane, and packs the results.
template <class Lane, class Function> Word lanes(Word a, Word b, Function f) {
  constexpr int kBits = 8 * sizeof(Lane);
  Word packed = 0;
  for (int shift = 0; shift < 32; shift += kBits)
    packed |= (f(int(Lane(a >> shift)), int(Lane(b >> shift))) & ((1u << kBits) - 1)) << shift;
  return packed;
}

template <class Lane, class Function> Word summed(Word a, Word b, Function f) {
  Word sum = 0;
  for (int shift = 0; shift < 32; shift += 8 * sizeof(Lane))
    sum += f(int(Lane(a >> shift)), int(Lane(b >> shift)));
  return sum;
}

Word permuted(Word a, Word b, Word selector) {
  Word result = 0;
  for (int i = 0; i < 4; ++i) {
    const int byte = selector >> 4 * i & 7;
    result |= ((byte < 4 ? a : b) >> byte % 4 * 8 & 255) << 8 * i;
  }
  return result;
}

Word third_bit_from(Word mask, int bit, int step) {
  for (int seen = 0; bit >= 0 && bit < 32; bit += step) {
    if ((seen += mask >> bit & 1) == 3) return bit;
  }
  return ~0u;
}

#define LANES(Lane, result) lanes<Lane>(a, b, [](int x, int y) { return result; })
#define SUMMED(Lane, result) summed<Lane>(a, b, [](int x, int y) { return result; })
#define BOTH ((unsigned long long)b << 32 | a)

// X(on the device, on the host)
#define OPERATIONS(X)                                                                              \
  X(__vadd4(a, b), LANES(unsigned char, x + y))                                                    \
  X(__vsub2(a, b), LANES(short, x - y))                                                            \
  X(__vaddss4(a, b), LANES(signed char, std::clamp(x + y, -128, 127)))                             \
  X(__vsubus2(a, b), LANES(unsigned short, std::max(x - y, 0)))                                    \
  X(__vabs4(a), LANES(signed char, abs(x)))                                                        \
  X(__vabsss4(a), LANES(signed char, std::min(abs(x), 127)))                                       \
  X(__vnegss2(a), LANES(short, std::min(-x, 32767)))                                               \
  X(__vabsdiffs4(a, b), LANES(signed char, abs(x - y)))                                            \
  X(__vavgs4(a, b), LANES(signed char, (x + y + (x + y < 0 ? -1 : 1)) / 2))                        \
  X(__vavgu2(a, b), LANES(unsigned short, (x + y + 1) / 2))                                        \
  X(__vhaddu4(a, b), LANES(unsigned char, (x + y) / 2))                                            \
  X(__vmaxs2(a, b), LANES(short, std::max(x, y)))                                                  \
  X(__vminu4(a, b), LANES(unsigned char, std::min(x, y)))                                          \
  X(__vcmpgts4(a, b), LANES(signed char, -(x > y)))                                                \
  X(__vsetleu2(a, b), LANES(unsigned short, int(x <= y)))                                          \
  X(__vsetne4(a, b), LANES(unsigned char, int(x != y)))                                            \
  X(__vsadu4(a, b), SUMMED(unsigned char, abs(x - y)))                                             \
  X(__vsads2(a, b), SUMMED(short, abs(x - y)))                                                     \
  X(__dp4a(int(a), int(b), int(c)), c + SUMMED(signed char, x* y))                                 \
  X(__dp4a(a, b, c), c + SUMMED(unsigned char, x* y))                                              \
  X(__dp2a_hi(a, b, c), c + (a & 65535) * (b >> 16 & 255) + (a >> 16) * (b >> 24))                 \
  X(__byte_perm(a, b, c), permuted(a, b, c))                                                       \
  X(__funnelshift_l(a, b, c), BOTH << c % 32 >> 32)                                                \
  X(__funnelshift_rc(a, b, c % 40), BOTH >> std::min(c % 40, 32u))                                 \
  X(__fns(a, c % 32, 3), third_bit_from(a, c % 32, 1))                                             \
  X(__fns(a, c % 32, -3), third_bit_from(a, c % 32, -1))                                           \
  X(__mul24(a, b), (long long)(int(a << 8) >> 8) * (int(b << 8) >> 8))                             \
  X(__umul24(a, b), (a & 0xFFFFFF) * (b & 0xFFFFFF))                                               \
  X(__rhadd(a, b), (1LL + int(a) + int(b)) >> 1)                                                   \
  X(__sad(a, b, c), llabs((long long)int(a) - int(b)) + c)                                         \
  X(__vimax3_s32_relu(a, b, c), std::max({int(a), int(b), int(c), 0}))                             \
  X(__viaddmin_u32(a, b, c), std::min(a + b, c))

__global__ void compute(const Word* in, Word* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const Word a = in[i], b = in[i + 1], c = in[i + 2];
#define ON_DEVICE(device, host) out[i] = device, out += gridDim.x * blockDim.x;
  OPERATIONS(ON_DEVICE)
}

int main() {
  constexpr int kCount = 512;
  std::vector<Word> in = {0, ~0u, 0x80808080, 0x80808080, 0x7F7F7F7F, 0x80008000, 0x7FFF7FFF, 0};
  while (in.size() < kCount + 2) in.push_back(in.back() * 2891336453u + 0x9E3779B9);
#define COUNT(device, host) +kCount
  constexpr int kResults = 0 OPERATIONS(COUNT);
  Word* out = device_array<Word>(kResults);
  compute<<<kCount / 64, 64>>>(upload(in), out);
  const auto got = download(out, kResults);
  for (int i = 0; i < kCount; ++i) {
    const Word a = in[i], b = in[i + 1], c = in[i + 2];
    int at = i - kCount;
#define ON_HOST(device, host) compare(got[at += kCount], Word(host), 0, #device, __LINE__, i);
    OPERATIONS(ON_HOST)
  }
  puts("PASS");
}
