// A pointer to a device function is a number of the translator's choosing. The CPU reference
// chooses the same, but real CUDA's are places in machine code, which a recording does not name.
#pragma once

#include "module/module.h"
#include "verify/recording/contents.h"

namespace cuport::replay {

// Of the functions whose addresses the kernel takes, or that it may call through a pointer.
std::vector<std::uint64_t> function_numbers_of(const module::Kernel& kernel);

bool holds_any(const std::vector<recording::Contents>& memory,
               const std::vector<std::uint64_t>& numbers);

} // namespace cuport::replay
