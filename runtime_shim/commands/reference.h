// Launches and library calls on a device that runs CUDA itself: the CPU reference.
//
// They are no Commands. Only the reference knows the sizes of their arguments, so it takes them at
// once, from where the program has them.
#pragma once

#include "runtime_shim/include/cuport/tools/reference.h"
#include "runtime_shim/kernels/loaded_kernel.h"
#include "runtime_shim/queue/queue.h"

namespace cuport::runtime {

void launch_on_reference(LoadedKernel& kernel, const LaunchShape& shape, void** arguments,
                         Queue& queue);
int call_on_reference(const reference::RoutineCall& call, Queue& queue);
// Does nothing without the reference.
void tell_of_refused_launch(cudaError_t error);

} // namespace cuport::runtime
