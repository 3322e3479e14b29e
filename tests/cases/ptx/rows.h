// Runs PTX instructions on edge and random operands, and compares a checksum of each one's results.
//
// The checksums are those of an H100 under nvcc 13.0, so a change to the operands needs such a card.
// With an argument, the program prints every result of the rows that contain that text, so that a
// build by nvcc can be compared with one by cuport.
#pragma once
#include "../check.h"
#include <algorithm>
#include <cstring>
#include <string>

using Word = unsigned long long;

// The kinds of operand. `_` is one that is not used, and those with two letters are pairs. A
// `cell` is the address of eight bytes of global memory that the thread has to itself.
enum Kind { _, cell, i16, i32, i64, small, f16, f16x2, bf16, bf16x2, f32, f64, kKinds };
#define REGISTER__ "r"
#define REGISTER_cell "l"
#define REGISTER_i16 "h"
#define REGISTER_i32 "r"
#define REGISTER_i64 "l"
#define REGISTER_small "r"
#define REGISTER_f16 "h"
#define REGISTER_f16x2 "r"
#define REGISTER_bf16 "h"
#define REGISTER_bf16x2 "r"
#define REGISTER_f32 "f"
#define REGISTER_f64 "d"

template <Kind> struct Held { using Type = unsigned; };
template <> struct Held<i16> { using Type = unsigned short; };
template <> struct Held<f16> : Held<i16> {};
template <> struct Held<bf16> : Held<i16> {};
template <> struct Held<i64> { using Type = Word; };
template <> struct Held<cell> : Held<i64> {};
template <> struct Held<f32> { using Type = float; };
template <> struct Held<f64> { using Type = double; };

constexpr int kEdges = 24, kTrials = 1280, kSources = 4;

// Devices differ in which NaN they give.
template <Kind kind> __device__ Word with_one_nan(Word bits) {
  if constexpr (kind == f16x2 || kind == bf16x2) {
    return with_one_nan<Kind(kind - 1)>(bits >> 16) << 16 | with_one_nan<Kind(kind - 1)>(bits & 0xFFFF);
  } else {
    const Word infinity = kind == f16 ? 0x7C00 : kind == bf16 ? 0x7F80 : kind == f32 ? 0x7F800000 : 0x7FF0000000000000;
    const Word magnitude = infinity | (infinity - 1);
    return kind >= f16 && (bits & magnitude) > infinity ? magnitude : bits;
  }
}

__device__ inline Word bits_of(float value) { return __float_as_uint(value); }
__device__ inline Word bits_of(double value) { return __double_as_longlong(value); }
template <class T> __device__ Word bits_of(T value) { return value; }

struct Rows {
  Word *operands; // By kind, source and trial.
  Word *results;  // By row and trial.
  int trial;
  const char *shown;
  int count = 0, failures = 0;

  template <Kind kind> __device__ typename Held<kind>::Type source(int index) const {
    Word *operand = &operands[(kind * kSources + index) * kTrials + trial];
    if constexpr (kind == cell) return (Word)operand;
    else return *(const typename Held<kind>::Type *)operand;
  }
  __device__ void keep(Word value) { results[count++ * kTrials + trial] = value; }
  void check(const char *text, std::initializer_list<Kind> sources, unsigned wanted);
};

#ifdef __CUDA_ARCH__
#define ROW(checksum, text, D, ...) ROW_OF_FOUR(text, D, __VA_ARGS__, _, _, _, _)
#define ROW_OF_FOUR(text, D, A, B, C, E, ...)                                                      \
  {                                                                                                \
    Held<D>::Type d;                                                                               \
    asm volatile(text : "=" REGISTER_##D(d) : REGISTER_##A(rows.source<A>(0)), REGISTER_##B(rows.source<B>(1)), \
               REGISTER_##C(rows.source<C>(2)), REGISTER_##E(rows.source<E>(3)));                  \
    rows.keep(with_one_nan<D>(bits_of(d)));                                                        \
  }
#else
#define ROW(checksum, text, D, ...) rows.check(text, {__VA_ARGS__}, checksum);
#endif

// The program's own list of ROWs.
__host__ __device__ void list(Rows &rows);

__global__ void run_rows(Word *operands, Word *results) {
  Rows rows{operands, results, int(blockIdx.x * blockDim.x + threadIdx.x)};
  list(rows);
}

inline Word scrambled(Word x) {
  x = (x + 0x9E3779B97F4A7C15) * 0xBF58476D1CE4E5B9;
  x = (x ^ x >> 29) * 0x94D049BB133111EB;
  return x ^ x >> 32;
}

// The magnitude of a number that is at or just beside a power of two where some format ends.
inline Word near_a_limit(Word random, int exponent_bits, int fraction_bits) {
  const int powers[] = {0, 0, 0, 0, 0, 1, -1, -6, -9, -14, -14, -24, -25, -126, -126, -126, -133,
                        -149, -150, -1022, 7, 8, 9, 15, 16, 16, 31, 32, 63, 64, 126, 128};
  const int bias = (1 << (exponent_bits - 1)) - 1;
  const Word power = Word(std::clamp(powers[random % 32] + bias, 1, 2 * bias + 1)) << fraction_bits;
  const int distances[] = {fraction_bits, fraction_bits, 4, 8, 9, 11, 12, 24, 25, 26};
  const Word step = Word(1) << std::max(fraction_bits - distances[(random >> 8) % 10], 0);
  const Word bits = power + ((random >> 16) % 5 - 3) * step + ((random >> 24) % 4 == 0 ? (random >> 32) % 3 - 1 : 0);
  return std::min(bits, Word(2 * bias + 1) << fraction_bits);
}

inline Word real_operand(int edge, Word random, int exponent_bits, int fraction_bits) {
  const Word unit = Word(1) << fraction_bits, one = ((Word(1) << (exponent_bits - 1)) - 1) * unit;
  const Word infinity = 2 * one + unit, sign = infinity + unit;
  const Word edges[] = {0, 1, unit - 1, unit, one - 1, one, one + 1, one + unit + unit / 4,
                        one + 15 * unit, infinity - 1, infinity, infinity + unit / 2};
  if (edge >= 0) return edges[edge / 2] | (edge % 2 ? sign : 0);
  if (scrambled(random) >> 63)
    return near_a_limit(random, exponent_bits, fraction_bits) | (scrambled(random) & 1 ? sign : 0);
  // Mostly numbers of like size, with ties among them.
  const Word fraction = random & (unit - 1) & ~Word(0) << (random >> 52 & 1) * (random >> 53) % fraction_bits;
  const int spread = (random >> 60) < 10 || exponent_bits == 5 ? 14 : 70;
  return (one + ((scrambled(random) >> 8) % (2 * spread) - spread) * unit + fraction) | (scrambled(random) & 1 ? sign : 0);
}

// The first trials pair every edge with every other.
inline Word operand(Kind kind, int source, int trial) {
  const Word random = scrambled((kind * kSources + source) * kTrials + trial);
  const int edge = trial >= kEdges * kEdges ? -1
                   : source == 0            ? trial % kEdges
                   : source == 1            ? trial / kEdges
                                            : int(random % kEdges);
  const int bits = kind == i16 ? 16 : kind == i64 ? 64 : 32;
  const Word top = Word(1) << (bits - 1);
  const Word integers[kEdges / 2] = {0, 1, 2, 127, 128, 255, 0x7FFF, 0x8000, 0x807F80FF, 0x800000, top / 2, top};
  const Word amounts[kEdges / 2] = {0, 1, 7, 15, 16, 31, 32, 33, 63, 64, 255, 261};
  switch (kind) {
  case small: return edge < 0 ? random % 70 : amounts[edge / 2] + (edge % 2 ? 0xFFFFFF00 : 0);
  case f16: return real_operand(edge, random, 5, 10);
  case bf16: return real_operand(edge, random, 8, 7);
  case f16x2: return operand(f16, source, trial) | operand(f16, source, kTrials - 1 - trial) << 16;
  case bf16x2: return operand(bf16, source, trial) | operand(bf16, source, kTrials - 1 - trial) << 16;
  case f32: return real_operand(edge, random, 8, 23);
  case f64: return real_operand(edge, random, 11, 52);
  default: return edge < 0 ? random >> (trial % 4 == 0 ? random % bits : 0) : edge % 2 ? ~integers[edge / 2] : integers[edge / 2];
  }
}

inline void Rows::check(const char *text, std::initializer_list<Kind> sources, unsigned wanted) {
  Word sum = 0;
  for (int i = 0; i < kTrials; ++i) {
    const Word value = results[count * kTrials + i];
    sum = scrambled(sum ^ value);
    if (!shown || !strstr(text, shown)) continue;
    printf("%s", text);
    for (const Kind &kind : sources) printf(" %llx", operand(kind, int(&kind - sources.begin()), i));
    printf(" -> %llx\n", value);
  }
  ++count;
  if (unsigned(sum) == wanted) return;
  printf("FAIL 0x%08X, not 0x%08X: %s\n", unsigned(sum), wanted, text);
  ++failures;
}

inline int check_rows(int argc, char **argv) {
  constexpr int kMostRows = 256;
  std::vector<Word> operands;
  for (int i = 0; i < kKinds * kSources * kTrials; ++i)
    operands.push_back(operand(Kind(i / kTrials / kSources), i / kTrials % kSources, i % kTrials));
  Word *results = device_array<Word>(kMostRows * kTrials, 0);
  run_rows<<<kTrials / 64, 64>>>(upload(operands), results);
  std::vector<Word> got = download(results, kMostRows * kTrials);
  Rows rows{operands.data(), got.data(), 0, argc > 1 ? argv[1] : nullptr};
  list(rows);
  CHECK(rows.count > 0 && rows.count <= kMostRows);
  if (rows.failures == 0) puts("PASS");
  return rows.failures != 0;
}
