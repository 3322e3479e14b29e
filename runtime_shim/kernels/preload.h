// Builds a program's kernels when it first uses a device, so that its own clocks see no build.
//
// It foresees the variants that the host code's launches need, and those that earlier runs asked
// for. Any other is built at its launch, which also reports any kernel that did not build.
#pragma once

#include "runtime_shim/device/device.h"

#include <functional>

namespace cuport::runtime {

class LoadedKernel;

bool loads_eagerly(const Capabilities& device);

// Calls `build` with each number below `count`, under the lock and on all processors, until the
// start has lasted long enough. Failures are only logged. Gives the lock up.
void build_at_start(Device& device, std::size_t count,
                    const std::function<void(std::size_t)>& build);

// The part of preload_kernels that a device can do before it has a context. Gives the lock up.
void compile_kernels_early(Device& device);

// Builds those that were registered since the last call, on all processors, and gives their stubs.
// Gives the lock up.
std::vector<const void*> preload_kernels(Device& device);

// The program has allowed the kernel more shared memory. If that takes a variant, and none has been
// foreseen, this builds it. May give the lock up.
void preload_for_shared_limit(LoadedKernel& kernel);

} // namespace cuport::runtime
