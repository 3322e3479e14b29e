// Arguments that may point outside their own allocation, and so into a neighbour.
//
// Real CUDA lays allocations side by side. Code that counts from 1 passes `p - 1`, and code that
// walks backwards passes `p + n`; each then lies in the next allocation. Only running the launch
// can tell which allocation was meant.
#pragma once

#include "libraries/routines.h"
#include "verify/compare/layout/launch_layout.h"

namespace cuport::replay {

// The other ways to read the launch's arguments, the likeliest first. Most launches have none.
std::vector<compare::Owners> other_readings(const recording::Launch& launch);

// A routine's pointers mean what they say. So this is its call without the neighbours, one of which
// may be a workspace that the original's library has used. Nothing if there are none.
std::optional<recording::Launch> without_neighbours(const recording::Launch& launch,
                                                    const libraries::Routine& routine);

// How many words of `got` are not what the original left.
std::uint64_t distance_from_original(const recording::Launch& launch,
                                     const std::vector<recording::Contents>& got);

} // namespace cuport::replay
