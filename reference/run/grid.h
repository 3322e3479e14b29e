// Runs one launch of a kernel that was compiled for the CPU, under CUDA's rules.
//
// A launch gives the same result every time, unless it is long enough to be shared among cores and
// has a data race between blocks. Its Schedule may be varied, and the result of a kernel that is
// free of races and reads only what was written does not change with it.
#pragma once

#include "reference/run/launch.h"

namespace cuport::reference {

// One launch at a time. Throws std::bad_alloc.
Outcome run(const Launch& launch, const Schedule& schedule);

} // namespace cuport::reference
