// One thread's share of a call, in the order in which cuRAND gives its numbers. A generator for the
// device runs these in kernels, and one for the host runs them in a loop.
#pragma once

#include "libraries/common/number.h"

#include <cuport/random/mrg.h>
#include <cuport/random/philox.h>
#include <cuport/random/shapes.h>
#include <cuport/random/xorwow.h>

#include <cmath>
#include <type_traits>

namespace cuport::random {

using Count = unsigned long long;

// Whole numbers are always uniform.
enum class Distribution : unsigned char { Uniform, Normal, LogNormal };

template <class T> struct Request {
  Count count;
  Count position; // In the generator's sequence, of the first.
  Distribution distribution;
  T mean, deviation;

  CUPORT_BOTH_SIDES bool is_uniform() const { return distribution == Distribution::Uniform; }
  CUPORT_BOTH_SIDES T from_normal(T x) const {
    const T spread = mean + deviation * x;
    return distribution == Distribution::LogNormal ? std::exp(spread) : spread;
  }
};

// The method of Box and Muller.
template <class T>
CUPORT_BOTH_SIDES void make_pair(const Request<T>& request, T uniform, T angle, T* pair) {
  const T radius = std::sqrt(-2 * std::log(uniform));
  pair[0] = request.from_normal(radius * std::sin(angle));
  pair[1] = request.from_normal(radius * std::cos(angle));
}

// A float takes one word and a double two. So do the two halves of a normal pair.
template <class T> constexpr int kWords = sizeof(T) / sizeof(unsigned);

template <class T> CUPORT_BOTH_SIDES T uniform_of(const unsigned* words) {
  if constexpr (std::is_same_v<T, double>)
    return __cuport::unit_double(words[0], words[1]);
  else if constexpr (std::is_same_v<T, float>)
    return __cuport::unit_float(words[0]);
  else
    return words[0];
}

template <class T>
CUPORT_BOTH_SIDES void normal_pair_of(const Request<T>& request, const unsigned* words, T* pair) {
  if constexpr (std::is_same_v<T, double>) {
    make_pair(request, uniform_of<T>(words), 2 * M_PI * uniform_of<T>(words + 2), pair);
  } else if constexpr (std::is_same_v<T, float>) {
    constexpr float kStep = 2 * static_cast<float>(M_PI) * __cuport::kWordStep;
    make_pair(request, uniform_of<T>(words), static_cast<float>(words[1]) * kStep + kStep / 2,
              pair);
  }
}

// These store one uniform number, or a pair of normal ones.
template <class T>
CUPORT_BOTH_SIDES void draw_step(__cuport::Xorwow& lane, const Request<T>& request, T* out) {
  unsigned words[2 * kWords<T>];
  for (int i = 0; i < kWords<T>; ++i) words[i] = lane.next();
  if (request.is_uniform()) {
    *out = uniform_of<T>(words);
    return;
  }
  for (int i = 0; i < kWords<T>; ++i) words[kWords<T> + i] = lane.next();
  normal_pair_of(request, words, out);
}

template <class T>
CUPORT_BOTH_SIDES void draw_step(__cuport::Mrg& lane, const Request<T>& request, T* out) {
  if constexpr (std::is_integral_v<T>) {
    *out = lane.next();
  } else {
    const T uniform = lane.next_uniform();
    if (request.is_uniform())
      *out = uniform;
    else
      make_pair(request, uniform, static_cast<T>(2 * M_PI) * static_cast<T>(lane.next_uniform()),
                out);
  }
}

// Each step comes from the next of the lanes.
template <class Engine> struct Lanes {
  using State = Engine;

  unsigned count;

  template <class T> CUPORT_BOTH_SIDES static Count steps(const Request<T>& request) {
    return request.is_uniform() ? request.count : request.count / 2;
  }

  template <class T>
  CUPORT_BOTH_SIDES void draw(Count thread, const Request<T>& request, State* lanes, T* out) const {
    if (thread >= count || thread >= steps(request)) return;
    State& stored = lanes[(request.position + thread) % count];
    State lane = stored;
    for (Count step = thread; step < steps(request); step += count)
      draw_step(lane, request, out + (request.is_uniform() ? step : 2 * step));
    stored = lane;
  }
};
using XorwowLanes = Lanes<__cuport::Xorwow>;
using MrgLanes = Lanes<__cuport::Mrg>;

// Each four numbers come from the next of 65536 lanes, and take one or two of its blocks.
struct PhiloxLanes {
  using State = Count; // The blocks that the lane has used.
  static constexpr Count kLanes = 65536;

  Count seed;

  template <class T>
  CUPORT_BOTH_SIDES void draw(Count thread, const Request<T>& request, State* lanes, T* out) const {
    // Places count from the start of the first four, of which an earlier call may have had some.
    const Count begin = request.position % 4, end = begin + request.count;
    if (thread >= kLanes || 4 * thread >= end) return;
    constexpr int kPerBlock = 4 / kWords<T>;
    const Count lane = (request.position / 4 + thread) % kLanes;
    Count used = lanes[lane];
    for (Count four = 4 * thread; four < end; four += 4 * kLanes) {
      T numbers[4];
      for (int block = 0; block < kWords<T>; ++block) {
        __cuport::Philox source{seed, used + block, lane, 0, {}};
        source.refill();
        const unsigned words[] = {source.block.x, source.block.y, source.block.z, source.block.w};
        T* const made = numbers + block * kPerBlock;
        if (request.is_uniform())
          for (int i = 0; i < kPerBlock; ++i) made[i] = uniform_of<T>(words + i * kWords<T>);
        else
          for (int i = 0; i < kPerBlock; i += 2) normal_pair_of(request, words + i, made + i);
      }
      for (int i = 0; i < 4; ++i)
        if (four + i >= begin && four + i < end) out[four + i - begin] = numbers[i];
      if (four + 4 <= end) used += kWords<T>;
    }
    lanes[lane] = used;
  }
};

// The x below which the normal distribution has this much of its weight, which is at most half.
template <class T> CUPORT_BOTH_SIDES T lower_tail(T chance) {
#ifdef __CUDA_ARCH__
  return normcdfinv(chance);
#else
  // By Halley's method. The host's normcdfinv works in long double, which is far slower.
  double x = std::sqrt(-2 * std::log(2.0 * chance));
  for (int step = 0; step < 6; ++step) {
    const double density = std::exp(-x * x / 2) / std::sqrt(2 * M_PI);
    const double newton = (std::erfc(x / M_SQRT2) / 2 - chance) / density;
    x += newton / (1 - x * newton / 2);
  }
  return static_cast<T>(-x);
#endif
}

template <class T, class Word> CUPORT_BOTH_SIDES T normal_of(Word bits) {
  if constexpr (std::is_same_v<T, float>) {
    const unsigned high = bits >> (8 * sizeof(Word) - 32);
    const float below = lower_tail(__cuport::unit_float(__cuport::tail_bits(high)));
    return __cuport::is_upper_tail(high) ? -below : below;
  } else {
    const double below = lower_tail(__cuport::tail_chance(bits));
    return __cuport::is_upper_tail(bits) ? -below : below;
  }
}

// For the generators that make each number of one word.
template <class T, class Word> CUPORT_BOTH_SIDES T shaped(const Request<T>& request, Word bits) {
  if constexpr (std::is_integral_v<T>) {
    return bits;
  } else {
    if (!request.is_uniform()) return request.from_normal(normal_of<T>(bits));
    if constexpr (std::is_same_v<T, float>)
      return __cuport::unit_float(bits);
    else
      return __cuport::unit_double(bits);
  }
}

// A call's output holds one dimension after another. Each has `stride` threads. That is a power of
// two, so a thread's next point differs from its last by two direction numbers.
template <class Word> struct SobolPoints {
  using State = Word; // The direction numbers of each dimension.

  unsigned dimensions, stride;

  template <class T>
  CUPORT_BOTH_SIDES void draw(Count thread, const Request<T>& request, State* table, T* out) const {
    const Count dimension = thread / stride, points = request.count / dimensions;
    if (dimension >= dimensions) return;
    const Word* const directions = table + dimension * 8 * sizeof(Word);
    Word value = 0, code = 0;
    for (Count point = thread % stride; point < points; point += stride) {
      const Word index = request.position + point, gray = index ^ index >> 1;
      for (Word changed = gray ^ code; changed != 0; changed &= changed - 1)
        value ^= directions[__builtin_ctzll(changed)];
      code = gray;
      out[dimension * points + point] = shaped(request, value);
    }
  }
};

// MTGP32. Each batch of 256 numbers comes from the next of the streams, which are Mersenne Twisters
// with parameters of their own. No word depends on the 256 before it, so a block makes a batch at
// once. On the host, a block's first thread does the work of all.
struct TwisterStreams {
  static constexpr unsigned kMostStreams = 192, kBatch = 256, kStateWords = 351;
  static constexpr unsigned kRing = 1024; // Room for the state and a batch.

  struct State {
    unsigned middle, left_shift, right_shift;
    unsigned tables[32]; // For the recursion, and then for tempering.
    unsigned words[kStateWords];
  };

  unsigned streams;

  template <class T>
  CUPORT_BOTH_SIDES void draw(Count thread, const Request<T>& request, State* all, T* out) const {
    const unsigned own = thread % kBatch;
#ifdef __CUDA_ARCH__
    __shared__ unsigned ring[kRing], tables[32];
    constexpr unsigned kTeam = kBatch;
    const Count block = blockIdx.x;
    const auto meet = [] { __syncthreads(); };
#else
    if (own != 0) return;
    unsigned ring[kRing], tables[32];
    constexpr unsigned kTeam = 1;
    const Count block = thread / kBatch;
    const auto meet = [] {};
#endif
    // Places count from the start of the first batch, of which an earlier call may have had some.
    const Count begin = request.position % kBatch, end = begin + request.count;
    State& state = all[(request.position / kBatch + block) % streams];
    const unsigned middle = state.middle, left = state.left_shift, right = state.right_shift;
    for (unsigned i = own; i < 32; i += kTeam) tables[i] = state.tables[i];
    for (unsigned i = own; i < kStateWords; i += kTeam) ring[i] = state.words[i];
    meet();
    unsigned oldest = 0;
    for (Count batch = block * kBatch; batch < end; batch += Count{streams} * kBatch) {
      for (unsigned i = own; i < kBatch; i += kTeam) {
        const unsigned at = oldest + i;
        unsigned word = (ring[at % kRing] & 0xFFF80000) ^ ring[(at + 1) % kRing];
        word ^= word << left ^ ring[(at + middle) % kRing] >> right;
        word ^= tables[word % 16];
        ring[(at + kStateWords) % kRing] = word;
        unsigned mask = ring[(at + middle - 1) % kRing];
        mask ^= mask >> 16;
        mask ^= mask >> 8;
        if (batch + i >= begin && batch + i < end)
          out[batch + i - begin] = shaped(request, word ^ tables[16 + mask % 16]);
      }
      meet();
      if (batch + kBatch <= end) oldest += kBatch; // Or else the next call makes it again.
    }
    for (unsigned i = own; i < kStateWords; i += kTeam) state.words[i] = ring[(oldest + i) % kRing];
  }
};

// With at least as many threads as have a share.
template <class Method, class T>
__global__ void draw(Method method, Request<T> request, typename Method::State* state, T* out);

} // namespace cuport::random
