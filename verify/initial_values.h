// Compares the initial values of a translation's variables with those in a program of nvcc's.
//
// A replay starts from recorded memory, so it would never show a wrong one. The CPU reference
// compares its own as it loads them.
#pragma once

#include "module/module.h"

#include <optional>
#include <span>
#include <string_view>

namespace cuport::verify {

// The name of a variable that starts with another value in the bytes of that program.
std::optional<std::string> wrongly_initialised(std::span<const module::Module> modules,
                                               std::string_view program);

} // namespace cuport::verify
