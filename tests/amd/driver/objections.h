// What the driver says about calls that work here, but do harm on AMD's own runtime.
#pragma once

#include "tests/amd/gpu/base.h"

#include <cstdio>

namespace gfx {

// For a call that a program can always avoid.
[[noreturn]] inline void object(const std::string& harm) { die("OBJECTION: " + harm); }

// For a call that is slow there, and sometimes needed. A test looks for these lines.
inline void note_cost(const std::string& cost) {
  if (settings().log_level > 0) std::fprintf(stderr, "gfx: COST: %s\n", cost.c_str());
}

} // namespace gfx
