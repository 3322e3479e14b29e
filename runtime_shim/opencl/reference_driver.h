// Loads the CPU reference, which takes the place of every OpenCL driver.
#pragma once

#include "runtime_shim/include/cuport/tools/reference.h"

namespace cuport::runtime {

// Null unless the program runs as the original of `cuport verify`. Ends the process if the library
// is asked for and cannot be used.
reference::Library* reference_library();

} // namespace cuport::runtime
