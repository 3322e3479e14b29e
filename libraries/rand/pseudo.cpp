// cuRAND's kernels take numbers in turn from many far-apart sequences. These do as they do.
#include "libraries/rand/sequence.h"

#include <cuport/random/philox.h>
#include <cuport/random/shapes.h>
#include <cuport/random/xorwow.h>

#include <array>
#include <cmath>
#include <numbers>

namespace cuport::random {
namespace {

using namespace __cuport;

// The method of Box and Muller.
template <class T> std::array<T, 2> normal_pair(T uniform, T angle) {
  const T radius = std::sqrt(-2 * std::log(uniform));
  return {radius * std::sin(angle), radius * std::cos(angle)};
}
std::array<float, 2> normal_floats(unsigned first, unsigned second) {
  constexpr float kStep = 2 * std::numbers::pi_v<float> * kWordStep;
  return normal_pair(unit_float(first), static_cast<float>(second) * kStep + kStep / 2);
}
std::array<double, 2> normal_doubles(uint4 bits) {
  return normal_pair(unit_double(bits.x, bits.y),
                     2 * std::numbers::pi * unit_double(bits.z, bits.w));
}

// Each number, or each pair of normal ones, comes from the next of 4096 lanes.
class XorwowSequence final : public Sequence {
public:
  explicit XorwowSequence(const Settings& settings) : position_(settings.offset) {
    Xorwow start{};
    start.seed(settings.seed);
    start.skip(settings.offset / kLanes);
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      lanes_[lane] = start;
      if (lane < position_ % kLanes) lanes_[lane].next();
      start.skip_sequences(1);
    }
  }

  void bits(std::span<unsigned> out) override {
    for (unsigned& number : out) number = next_lane().next();
  }
  void uniform(std::span<float> out) override {
    for (float& number : out) number = unit_float(next_lane().next());
  }
  void uniform(std::span<double> out) override {
    for (double& number : out) {
      const uint2 words = two_of(next_lane());
      number = unit_double(words.x, words.y);
    }
  }
  void normal(std::span<float> out) override {
    fill_pairs(out, [](Xorwow& lane) {
      const uint2 words = two_of(lane);
      return normal_floats(words.x, words.y);
    });
  }
  void normal(std::span<double> out) override {
    fill_pairs(out, [](Xorwow& lane) {
      return normal_doubles({lane.next(), lane.next(), lane.next(), lane.next()});
    });
  }
  std::uint64_t position() const override { return position_; }
  using Sequence::bits;

private:
  static constexpr std::size_t kLanes = 4096;

  static uint2 two_of(Xorwow& lane) { return {lane.next(), lane.next()}; }
  Xorwow& next_lane() { return lanes_[position_++ % kLanes]; }

  template <class T> void fill_pairs(std::span<T> out, auto make) {
    require(out.size() % 2 == 0, CURAND_STATUS_LENGTH_NOT_MULTIPLE);
    for (std::size_t i = 0; i < out.size(); i += 2) {
      const auto [first, second] = make(next_lane());
      out[i] = first;
      out[i + 1] = second;
    }
  }

  std::array<Xorwow, kLanes> lanes_{};
  std::uint64_t position_;
};

// Each four numbers come from the next of 65536 lanes, and take one or two of its blocks.
class PhiloxSequence final : public Sequence {
public:
  explicit PhiloxSequence(const Settings& settings)
      : seed_(settings.seed), start_(settings.offset), position_(start_), blocks_used_(kLanes) {
    for (std::size_t lane = 0; lane < kLanes; ++lane)
      blocks_used_[lane] = (position_ / 4 + kLanes - 1 - lane) / kLanes;
  }

  void bits(std::span<unsigned> out) override {
    fill(out, [](uint4 b) { return std::array{b.x, b.y, b.z, b.w}; });
  }
  void uniform(std::span<float> out) override {
    fill(out, [](uint4 b) {
      return std::array{unit_float(b.x), unit_float(b.y), unit_float(b.z), unit_float(b.w)};
    });
  }
  void uniform(std::span<double> out) override {
    fill(out, [](uint4 b) { return std::array{unit_double(b.x, b.y), unit_double(b.z, b.w)}; });
  }
  void normal(std::span<float> out) override {
    fill(out, [](uint4 b) {
      const auto first = normal_floats(b.x, b.y), second = normal_floats(b.z, b.w);
      return std::array{first[0], first[1], second[0], second[1]};
    });
  }
  void normal(std::span<double> out) override { fill(out, normal_doubles); }
  // cuRAND goes back to here when the seed changes.
  std::uint64_t position() const override { return start_ + (position_ / 4 - start_ / 4); }
  using Sequence::bits;

private:
  static constexpr std::size_t kLanes = 65536;

  template <class T> void fill(std::span<T> out, auto make) {
    constexpr std::size_t kPerBlock = sizeof(uint4) / sizeof(T);
    for (std::size_t done = 0; done < out.size();) {
      const std::size_t lane = position_ / 4 % kLanes;
      Philox source{.key = seed_,
                    .position = blocks_used_[lane] + position_ % 4 / kPerBlock,
                    .sequence = lane};
      source.refill();
      const std::array<T, kPerBlock> numbers = make(source.block);
      do {
        out[done++] = numbers[position_++ % kPerBlock];
      } while (done < out.size() && position_ % kPerBlock != 0);
      if (position_ % 4 == 0) blocks_used_[lane] += 4 / kPerBlock;
    }
  }

  std::uint64_t seed_, start_, position_;
  std::vector<std::uint64_t> blocks_used_;
};

} // namespace

std::unique_ptr<Sequence> xorwow_sequence(const Settings& settings) {
  return std::make_unique<XorwowSequence>(settings);
}

std::unique_ptr<Sequence> philox_sequence(const Settings& settings) {
  return std::make_unique<PhiloxSequence>(settings);
}

} // namespace cuport::random
