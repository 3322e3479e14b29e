// The rate at which clock64 counts, which programs use to turn cycles into time.
#pragma once

#include "runtime_shim/device/capabilities.h"

namespace cuport::runtime {

unsigned clock_megahertz(const Capabilities& device);

} // namespace cuport::runtime
