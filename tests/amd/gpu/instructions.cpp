#include "tests/amd/gpu/instructions.h"

#include <algorithm>

namespace gfx {
namespace {

// Two instructions that are issued as one. Both read before either writes.
Action decode_dual(std::string first, std::string second) {
  cut(first, "dual_");
  cut(second, "dual_");
  const int written = Assembly(first).operands[0].first;
  const Action run_first = action_of(first), run_second = action_of(second);
  if (!run_first || !run_second) return {};
  return [=](Wave& wave) {
    u32* const row = wave.v[written];
    u32 aside[32];
    std::memcpy(aside, row, sizeof aside);
    run_first(wave);
    std::swap_ranges(aside, aside + 32, row);
    run_second(wave);
    std::memcpy(row, aside, sizeof aside);
  };
}

} // namespace

Action action_of(const Assembly& assembly) {
  for (const auto decode : {decode_control, decode_scalar, decode_cross_lane, decode_lane_pattern,
                            decode_matrix, decode_vector, decode_memory})
    if (Action action = decode(assembly)) return action;
  return {};
}

Action action_of(const std::string& text) {
  if (const size_t joint = text.find("::"); joint != std::string::npos)
    return decode_dual(text.substr(0, joint), text.substr(joint + 2));
  return action_of(Assembly(text));
}

} // namespace gfx
