// `cuport bench prog.cu`: builds a user's program for each side, checks its kernels, and times them
// over whole runs in which the sides take turns.
#pragma once

#include "bench/machine/fleet.h"
#include "bench/measure/interruption.h"
#include "bench/measure/sampling.h"

namespace cuport::bench {

struct ProgramSettings {
  std::vector<std::string> words; // Sources and nvcc's flags, or built programs.
  std::vector<std::string> arguments;
  std::vector<std::string> sides; // One or two of "cuda" and "opencl", in any order.
  bool checks = true;
  Sampling sampling;
  std::optional<Rank> rank;
};

// Fills in `results`. `interruption` is made when there is first something to lose: until then a
// signal ends the process at once. Throws if nothing can be timed.
void time_program(const ProgramSettings& settings, std::optional<Interruption>& interruption,
                  Results& results);

} // namespace cuport::bench
