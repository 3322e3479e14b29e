// Decides by measurement whether an optional variant, the challenger, beats the variant that would
// run without it, the incumbent. The two take turns in the program's own launches.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <vector>

namespace cuport::runtime {

enum class Side : std::uint8_t { Incumbent, Challenger };

struct Trial {
  static constexpr std::size_t kSamples = 3;

  // None until the samples tell.
  std::optional<Side> winner() const {
    const std::size_t fewest = std::min(times[0].size(), times[1].size());
    if (fewest == 0) return std::nullopt;
    const double gain = median(times[0]) / median(times[1]);
    // A kernel that is launched once in a run gives one sample, so a wide gap must be enough.
    constexpr double kWideGap = 1.5, kLeastGain = 1.02;
    if (fewest < kSamples && gain < kWideGap && gain > 1 / kWideGap) return std::nullopt;
    return gain >= kLeastGain ? Side::Challenger : Side::Incumbent;
  }

  // Whose launch to time next. None if that side has enough under way.
  std::optional<Side> next_turn(bool is_challenger_built) const {
    const Side side = is_challenger_built && taken(Side::Challenger) <= taken(Side::Incumbent)
                          ? Side::Challenger
                          : Side::Incumbent;
    return taken(side) < kSamples ? std::optional(side) : std::nullopt;
  }

  // What is faster on a small grid may be slower on a large one, so each class has its own trial.
  static std::uint32_t class_of(std::size_t blocks) { return std::bit_width(blocks) / 2; }
  std::uint32_t grid_class = 0;
  std::array<std::vector<std::uint64_t>, 2> times; // By side, in picoseconds for each block.
  std::array<std::size_t, 2> under_way{};

private:
  std::size_t taken(Side side) const {
    const auto index = static_cast<std::size_t>(side);
    return times[index].size() + under_way[index];
  }

  // Of two it takes the lower, since a first launch may find the device cold.
  static double median(std::vector<std::uint64_t> samples) {
    std::ranges::sort(samples);
    return static_cast<double>(samples[(samples.size() - 1) / 2]);
  }
};

} // namespace cuport::runtime
