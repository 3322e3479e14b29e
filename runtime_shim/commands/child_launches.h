// Makes the launches that a kernel has written down, before its own counts as finished.
//
// CUDA 12 lets a child start as late as the end of its parent. So the host waits for the parent,
// and then runs each child, with the child's own children, in the order of their launches. Those
// in the tail stream come last.
#pragma once

#include "runtime_shim/kernels/loaded_kernel.h"
#include "runtime_shim/queue/queue.h"

#include <functional>

namespace cuport::runtime {

using RunLaunch = std::function<void(const void* stub, const LaunchShape&, void* const* arguments)>;

// `start` enqueues the parent, and `run` each child. Gives the lock up.
void run_with_children(LoadedKernel& parent, Queue& queue, const std::function<void()>& start,
                       const RunLaunch& run);

} // namespace cuport::runtime
