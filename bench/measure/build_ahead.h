// Drivers for CPUs take seconds to build a kernel, on one processor, and that is most of a first
// `--quick` run. So before anything is timed, several workers fill the driver's cache side by side.
#pragma once

#include "bench/measure/backend.h"

namespace cuport::bench {

struct BuildJob {
  Message open; // The request for its case.
  std::string variant;
  double seconds = 0; // That building took. Faults are left for the run itself to find.
};

void build_ahead(const Backend& backend, std::vector<BuildJob>& jobs, const Waiting& waiting);

} // namespace cuport::bench
