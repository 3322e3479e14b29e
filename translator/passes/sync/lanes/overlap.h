// Whether two accesses may reach the same bytes from different lanes of one warp.
//
// The answer is "yes" unless the addresses show otherwise, with these exceptions:
//  - Different pointer arguments, and different loaded pointers, lead to different arrays.
//  - A place that is worked out from all of a thread's index, in the same way both times, is that
//    thread's own. Two lanes that shared it would race on any device.
//  - In global memory, rows of a length that is known only at run time do not run into each other,
//    and nor do segments whose starts the lanes have loaded.
#pragma once

#include "translator/passes/sync/lanes/accesses.h"

namespace cuport::passes::lanes {

// How far apart in time two accesses are.
struct Distance {
  Symbol round = 0;         // Of the loop that has come round between them, or 0.
  bool is_adjacent = false; // It has come round just once.
};

// The terms of the address that differ between lanes.
Polynomial lane_terms(const KernelAccesses& kernel, const MemoryAccess& access);

bool may_overlap(const KernelAccesses& kernel, const MemoryAccess& first,
                 const MemoryAccess& second, Distance distance);

} // namespace cuport::passes::lanes
