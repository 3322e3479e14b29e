// Builds a program's kernels when it first uses a device, so that its own clocks see no build.
//
// Only the variant that most launches need can be foreseen. One that depends on a block's shape or
// on the arguments is still built at its launch, which also reports any kernel that did not build.
#pragma once

#include "runtime_shim/device/device.h"

namespace cuport::runtime {

// Builds those that were registered since the last call, on all processors. Gives the lock up.
void preload_kernels(Device& device);

} // namespace cuport::runtime
