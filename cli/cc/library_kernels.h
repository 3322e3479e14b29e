// What --cuport-library makes of a source's module.
#pragma once

#include "module/module.h"

namespace cuport::driver {

// Writes the module into `file`, and returns the assembly of an object that holds it.
std::string library_as_assembly(const std::string& library, module::Module module,
                                const std::string& file);

} // namespace cuport::driver
