// What a device does when a program first uses it, so that the program's own clocks do not see it.
#pragma once

#include "runtime_shim/device/device.h"

namespace cuport::runtime {

// Builds the kernels that were registered since the last call. The first launch of a kernel would
// still cost several times as much as the next, so on NVIDIA each then gets a launch of no blocks.
// Gives the lock up.
void prepare_for_use(Device& device);

} // namespace cuport::runtime
