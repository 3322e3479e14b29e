// A pointer to a device function is a number of the translator's choosing. The CPU reference
// chooses the same, but real CUDA's are places in machine code, which a recording does not name.
#pragma once

#include "verify/recording/contents.h"

namespace cuport::replay {

bool holds_any(const std::vector<recording::Contents>& memory,
               const std::vector<std::uint64_t>& numbers);

} // namespace cuport::replay
