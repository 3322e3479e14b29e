// What the reference and the OpenCL runner agree on: the inputs, and the file of expected results.
#pragma once

#include <array>
#include <cstdint>

namespace cuport::property {

constexpr std::uint32_t kThreadSlots = 128;
constexpr std::uint32_t kGridSize = 2;
constexpr std::uint32_t kScalar = 7;

using Input = std::array<std::uint32_t, kThreadSlots>;
using Output = std::array<std::uint32_t, std::size_t{kGridSize} * kThreadSlots * 4>;

inline Input make_input() {
  Input input{};
  std::uint32_t state = 1;
  for (std::uint32_t& value : input) {
    state = state * 1664525 + 1013904223;
    value = state ^ state >> 15;
  }
  return input;
}

struct Expectation {
  std::uint32_t seed = 0;
  // The kernel does something that NVIDIA leaves undefined and the other forms define.
  std::uint32_t is_loose = 0;
  Output output{};
};

} // namespace cuport::property
