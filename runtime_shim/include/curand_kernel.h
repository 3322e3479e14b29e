// cuRAND's device API, for XORWOW, MRG32k3a, Philox and Sobol, with cuRAND's numbers.
#ifndef CURAND_KERNEL_H_
#define CURAND_KERNEL_H_

#include <cuport/random/mrg.h>
#include <cuport/random/philox.h>
#include <cuport/random/shapes.h>
#include <cuport/random/sobol.h>
#include <cuport/random/xorwow.h>
#include <curand.h>

namespace __cuport {

enum KeptKind { kNothingKept, kNormal, kLogNormal };

// Normal numbers are made in pairs, and the second is kept for the next call of the same kind.
template <class Generator> struct RandomState {
  Generator generator;
  KeptKind kept_float_kind, kept_double_kind;
  float kept_float;
  double kept_double;
};

} // namespace __cuport

struct curandStateXORWOW : __cuport::RandomState<__cuport::Xorwow> {};
struct curandStatePhilox4_32_10 : __cuport::RandomState<__cuport::Philox> {};
struct curandStateMRG32k3a : __cuport::RandomState<__cuport::Mrg> {};
typedef curandStateMRG32k3a curandStateMRG32k3a_t;
typedef curandStateXORWOW curandStateXORWOW_t, curandState, curandState_t;
typedef curandStatePhilox4_32_10 curandStatePhilox4_32_10_t;

struct curandStateSobol32 : __cuport::Sobol<unsigned> {};
struct curandStateSobol64 : __cuport::Sobol<unsigned long long> {};
struct curandStateScrambledSobol32 : __cuport::Sobol<unsigned> {};
struct curandStateScrambledSobol64 : __cuport::Sobol<unsigned long long> {};
typedef curandStateSobol32 curandStateSobol32_t;
typedef curandStateSobol64 curandStateSobol64_t;
typedef curandStateScrambledSobol32 curandStateScrambledSobol32_t;
typedef curandStateScrambledSobol64 curandStateScrambledSobol64_t;

#ifdef __CUDACC__

#define CUPORT_RANDOM template <class Generator> __device__
#define CUPORT_STATE __cuport::RandomState<Generator>* state

CUPORT_RANDOM void skipahead(unsigned long long count, CUPORT_STATE) {
  return state->generator.skip(count);
}
CUPORT_RANDOM void skipahead_sequence(unsigned long long count, CUPORT_STATE) {
  return state->generator.skip_sequences(count);
}
CUPORT_RANDOM void curand_init(unsigned long long seed, unsigned long long sequence,
                               unsigned long long offset, CUPORT_STATE) {
  __cuport::RandomState<Generator> fresh = {};
  fresh.generator.seed(seed);
  fresh.generator.skip_sequences(sequence);
  fresh.generator.skip(offset);
  *state = fresh;
}

__device__ inline void skipahead_subsequence(unsigned long long count, curandStateMRG32k3a* state) {
  state->generator.skip_sequences(count);
}
__device__ inline void skipahead_sequence(unsigned long long count, curandStateMRG32k3a* state) {
  state->generator.skip_streams(count);
}

CUPORT_RANDOM unsigned curand(CUPORT_STATE) { return state->generator.next(); }

// Uniform numbers lie in (0, 1].
CUPORT_RANDOM float curand_uniform(CUPORT_STATE) { return __cuport::unit_float(curand(state)); }

namespace __cuport {

CUPORT_RANDOM double uniform_53_bits(CUPORT_STATE) {
  const unsigned low = curand(state);
  return unit_double(low, curand(state));
}

} // namespace __cuport

__device__ inline float curand_uniform(curandStateMRG32k3a* state) {
  return state->generator.next_uniform();
}
__device__ inline double curand_uniform_double(curandStateMRG32k3a* state) {
  return state->generator.next_uniform();
}
__device__ inline double curand_uniform_double(curandStateXORWOW* state) {
  return __cuport::uniform_53_bits(state);
}
__device__ inline double curand_uniform_double(curandStatePhilox4_32_10* state) {
  return __cuport::unit_double(curand(state));
}

namespace __cuport {

__device__ inline float2 box_muller(float uniform, float angle) {
  const float radius = sqrtf(-2 * logf(uniform));
  return make_float2(radius * __sinf(angle), radius * __cosf(angle));
}
__device__ inline float2 box_muller(unsigned first, unsigned second) {
  constexpr float kStep = 6.2831855f * kWordStep;
  return box_muller(unit_float(first), second * kStep + kStep / 2);
}

__device__ inline double uniform_53_bits(RandomState<Mrg>* state) {
  return state->generator.next_uniform();
}

} // namespace __cuport

CUPORT_RANDOM float2 curand_normal2(CUPORT_STATE) {
  const unsigned first = curand(state);
  return __cuport::box_muller(first, curand(state));
}
template <> __device__ inline float2 curand_normal2(__cuport::RandomState<__cuport::Mrg>* state) {
  const float first = state->generator.next_uniform();
  return __cuport::box_muller(first, 6.2831855f * (float)state->generator.next_uniform());
}
CUPORT_RANDOM double2 curand_normal2_double(CUPORT_STATE) {
  const double radius = sqrt(-2 * log(__cuport::uniform_53_bits(state)));
  const double half_turns = 2 * __cuport::uniform_53_bits(state);
  return make_double2(radius * sinpi(half_turns), radius * cospi(half_turns));
}

// `shaped` is an expression of the normal number x.
#define CUPORT_FROM_PAIR(T, suffix, kind, shaped)                                                  \
  const auto shape = [&](T x) { return shaped; };                                                  \
  const bool is_kept = state->kept_##T##_kind == __cuport::kind;                                   \
  state->kept_##T##_kind = is_kept ? __cuport::kNothingKept : __cuport::kind;                      \
  if (is_kept) return state->kept_##T;                                                             \
  const T##2 pair = curand_normal2##suffix(state);                                                 \
  state->kept_##T = shape(pair.y);                                                                 \
  return shape(pair.x)
#define CUPORT_NORMAL(T, suffix)                                                                   \
  CUPORT_RANDOM T curand_normal##suffix(CUPORT_STATE) { CUPORT_FROM_PAIR(T, suffix, kNormal, x); } \
  CUPORT_RANDOM T curand_log_normal##suffix(CUPORT_STATE, T mean, T deviation) {                   \
    CUPORT_FROM_PAIR(T, suffix, kLogNormal, exp(mean + deviation * x));                            \
  }                                                                                                \
  CUPORT_RANDOM T##2 curand_log_normal2##suffix(CUPORT_STATE, T mean, T deviation) {               \
    const T##2 x = curand_normal2##suffix(state);                                                  \
    return make_##T##2(exp(mean + deviation * x.x), exp(mean + deviation * x.y));                  \
  }
CUPORT_NORMAL(float, )
CUPORT_NORMAL(double, _double)

__device__ inline uint4 curand4(curandStatePhilox4_32_10* state) {
  return state->generator.next_four();
}
__device__ inline float4 curand_uniform4(curandStatePhilox4_32_10* state) {
  using __cuport::unit_float;
  const uint4 words = curand4(state);
  return float4{unit_float(words.x), unit_float(words.y), unit_float(words.z), unit_float(words.w)};
}
__device__ inline double2 curand_uniform2_double(curandStatePhilox4_32_10* state) {
  const uint4 words = curand4(state);
  return double2{__cuport::unit_double(words.x, words.y), __cuport::unit_double(words.z, words.w)};
}
__device__ inline float4 curand_normal4(curandStatePhilox4_32_10* state) {
  const uint4 words = curand4(state);
  const float2 first = __cuport::box_muller(words.x, words.y);
  const float2 second = __cuport::box_muller(words.z, words.w);
  return make_float4(first.x, first.y, second.x, second.y);
}
__device__ inline double4 curand_uniform4_double(curandStatePhilox4_32_10* state) {
  const double2 first = curand_uniform2_double(state), second = curand_uniform2_double(state);
  return double4{first.x, first.y, second.x, second.y};
}
__device__ inline double4 curand_normal4_double(curandStatePhilox4_32_10* state) {
  const double2 first = curand_normal2_double(state), second = curand_normal2_double(state);
  return double4{first.x, first.y, second.x, second.y};
}
#define CUPORT_LOG_NORMAL4(T, suffix)                                                              \
  __device__ inline T##4 curand_log_normal4##suffix(curandStatePhilox4_32_10* state, T mean,       \
                                                    T deviation) {                                 \
    const auto shape = [&](T x) { return exp(mean + deviation * x); };                             \
    const T##4 x = curand_normal4##suffix(state);                                                  \
    return T##4 {shape(x.x), shape(x.y), shape(x.z), shape(x.w)};                                  \
  }
CUPORT_LOG_NORMAL4(float, )
CUPORT_LOG_NORMAL4(double, _double)

__device__ inline uint4 curand_Philox4x32_10(uint4 counter, uint2 key) {
  const auto joined = [](unsigned low, unsigned long long high) { return low | high << 32; };
  __cuport::Philox source = {
      joined(key.x, key.y), joined(counter.x, counter.y), joined(counter.z, counter.w), 0, {}};
  source.refill();
  return source.block;
}

#undef CUPORT_LOG_NORMAL4
#undef CUPORT_NORMAL
#undef CUPORT_FROM_PAIR
#undef CUPORT_STATE
#undef CUPORT_RANDOM

#define CUPORT_QUASI template <class Word> __device__
#define CUPORT_STATE __cuport::Sobol<Word>* state

CUPORT_QUASI void curand_init(const Word* directions, unsigned long long offset, CUPORT_STATE) {
  state->start(directions, 0, offset);
}
CUPORT_QUASI void curand_init(const Word* directions, unsigned long long scramble,
                              unsigned long long offset, CUPORT_STATE) {
  state->start(directions, scramble, offset);
}
CUPORT_QUASI void skipahead(unsigned long long count, CUPORT_STATE) { state->skip(count); }
CUPORT_QUASI Word curand(CUPORT_STATE) { return state->next(); }
CUPORT_QUASI float curand_uniform(CUPORT_STATE) { return __cuport::unit_float(state->next()); }
CUPORT_QUASI double curand_uniform_double(CUPORT_STATE) {
  return __cuport::unit_double(state->next());
}
CUPORT_QUASI float curand_normal(CUPORT_STATE) {
  const unsigned bits = state->next() >> (8 * sizeof(Word) - 32);
  const float x = normcdfinvf(__cuport::unit_float(__cuport::tail_bits(bits)));
  return __cuport::is_upper_tail(bits) ? -x : x;
}
CUPORT_QUASI double curand_normal_double(CUPORT_STATE) {
  const Word bits = state->next();
  const double x = normcdfinv(__cuport::tail_chance(bits));
  return __cuport::is_upper_tail(bits) ? -x : x;
}
CUPORT_QUASI float curand_log_normal(CUPORT_STATE, float mean, float deviation) {
  return expf(mean + deviation * curand_normal(state));
}
CUPORT_QUASI double curand_log_normal_double(CUPORT_STATE, double mean, double deviation) {
  return exp(mean + deviation * curand_normal_double(state));
}

#undef CUPORT_STATE
#undef CUPORT_QUASI

#endif

#endif
