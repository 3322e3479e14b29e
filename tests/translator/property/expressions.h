// Random expressions without side effects or undefined behaviour, as CUDA source.
#pragma once

#include <cstdint>
#include <random>
#include <string>
#include <vector>

namespace cuport::property {

class Dice {
public:
  explicit Dice(std::uint32_t seed) : engine_(seed) {}

  // The standard fixes the engine's numbers but not a distribution's.
  unsigned below(unsigned count) { return engine_() % count; }
  bool one_in(unsigned count) { return below(count) == 0; }
  std::string pick(const std::vector<std::string>& choices) {
    return choices[below(choices.size())];
  }

  // Replaces each of these in a pattern, from left to right:
  //   $E an expression   $C a condition   $V a variable   $P a place   $N a small number
  //   $U an expression and $W a condition that are the same throughout a block, if `u` is
  std::string expand(const std::string& pattern, int depth = 2);

private:
  std::string choice_for(char kind, int depth);

  std::mt19937 engine_;
};

} // namespace cuport::property
