// Most launches are like their kernel's last one, but for the grid and the arguments. Working out
// again what to run would add a tenth to the driver's own cost, so such a launch only sets what has
// changed and goes to the driver.
#pragma once

#include "runtime_shim/kernels/loaded_kernel.h"
#include "runtime_shim/queue/queue.h"

namespace cuport::runtime {

// After a launch that left nothing to decide. The kernel may need more than a repeat would do.
void allow_repeats(LoadedKernel& kernel, BuiltVariant& built, std::size_t dynamic_shared);

// The shape has been checked. False if it has launched nothing, and a Launch must.
bool repeat_launch(LoadedKernel& kernel, const LaunchShape& shape, void* const* arguments,
                   Queue& queue);

} // namespace cuport::runtime
