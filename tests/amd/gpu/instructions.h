// Turns an instruction's text into a function that carries it out, so there are no encodings here.
//
// Each family of instructions has a decoder in a file of its own, which returns an empty action for
// all that it does not know. instructions.cpp tries them in turn. An instruction that computes each
// lane from the same lane of its sources needs no decoder, but only a row; see operations.h.
#pragma once

#include "tests/amd/gpu/assembly.h"
#include "tests/amd/gpu/wave.h"

#include <functional>

namespace gfx {

using Action = std::function<void(Wave&)>;

// Empty if the instruction is unknown.
Action action_of(const std::string& text);
Action action_of(const Assembly& assembly);

Action decode_control(const Assembly& assembly);      // Branches, barriers, clocks and hints.
Action decode_scalar(const Assembly& assembly);       // The other instructions that begin with s_.
Action decode_cross_lane(const Assembly& assembly);   // Those that move values between lanes.
Action decode_lane_pattern(const Assembly& assembly); // Those that do so in a fixed pattern.
Action decode_matrix(const Assembly& assembly);       // MFMA and WMMA.
Action decode_vector(const Assembly& assembly);       // The other instructions that begin with v_.
Action decode_memory(const Assembly& assembly);       // Each lane's loads, stores and atomics.

} // namespace gfx
