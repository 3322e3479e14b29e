// Tells a user which forms each kernel got, and why.
#pragma once

#include "module/module.h"

#include <string>

namespace cuport::driver {

std::string explain_forms(const module::Module& module);

} // namespace cuport::driver
