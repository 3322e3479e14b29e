// A pointer to a device function is a number of the translator's choosing. The CPU reference
// chooses the same, but real CUDA's are places in machine code, which a recording does not name.
#pragma once

#include "module/module.h"
#include "verify/recording/contents.h"

namespace cuport::replay {

// The kernel takes a function's address, or calls through a pointer.
bool names_function(const module::Module& module, const module::Kernel& kernel);

bool holds_function(const module::Module& module, const std::vector<recording::Contents>& memory);

} // namespace cuport::replay
