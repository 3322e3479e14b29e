// The object that --cuport-library makes: the kernels of one of cuport's libraries, without host
// code. libraries/common/work.h launches them.
#pragma once

#include "cli/cc/system.h"
#include "module/module.h"

namespace cuport::driver {

// Defines each kernel's symbol as a pair of pointers: to the module, and to the symbol's name.
std::string library_as_assembly(const std::string& library, module::Module module,
                                ScratchFiles& scratch);

} // namespace cuport::driver
