// All that is in the files and not in the verdict, each with its reason.
#pragma once

#include "bench/report/merge.h"
#include "bench/report/verdict/standing.h"

namespace cuport::bench {

// Those that have a device and a reason in common.
using LeftOutGroup = std::vector<LeftOut>;

// Wrong results first, and then the largest group. Repeats, which cost nothing, come last.
std::vector<LeftOutGroup> left_out_of(const Merged& merged, const Standing& standing);

// The programs or files that a group names, each once.
std::vector<std::string> subjects_of(const LeftOutGroup& group);

} // namespace cuport::bench
