// Builds a program's kernels when it first uses a device, so that its own clocks see no build.
//
// It foresees the variant that most launches need, and those that earlier runs asked for. Any other
// is built at its launch, which also reports any kernel that did not build.
#pragma once

#include "runtime_shim/device/device.h"

#include <functional>

namespace cuport::runtime {

bool loads_eagerly(const Capabilities& device);

// Calls `build` with each number below `count`, under the lock and on all processors, until the
// start has lasted long enough. Failures are only logged. Gives the lock up.
void build_at_start(Device& device, std::size_t count,
                    const std::function<void(std::size_t)>& build);

// Builds those that were registered since the last call, on all processors. Gives the lock up.
void preload_kernels(Device& device);

} // namespace cuport::runtime
