// Joins the pieces of a Form into OpenCL C that builds alone.
#pragma once

#include "module/module.h"

#include <string>
#include <string_view>

namespace cuport::module {

// The preamble, then the kernel under the name `entry`.
std::string whole_source(std::string_view entry, const Form& form);

// Short names for people: "nvidia", "active flag".
std::string_view name_of(Target target);
std::string_view name_of(Lowering lowering);

} // namespace cuport::module
