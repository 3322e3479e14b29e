// Times one case on each side, by its kernels, by the whole run and by its own clock.
//
// The kernels' timer slows a program's calls, and by different amounts on the two sides. So it is
// inside runs of its own, and the other clocks are read from runs that nothing watches.
#pragma once

#include "bench/suite/rows.h"

namespace cuport::suite {

struct Method {
  int runs = 5;       // Warm ones, for each clock and side.
  int first_runs = 3; // With empty caches.
  double seconds = 0; // If this is set, a side that has taken so long starts no further round.
  bool times_kernels = true;
};

// A side that was not built is not run, nor is one that differs.
bench::Results time_case(const Watch& watch, const Machine& machine, const Method& method,
                         const Prepared& prepared);

} // namespace cuport::suite
