// Launches and library calls on a device that runs CUDA itself: the CPU reference.
#pragma once

#include "runtime_shim/include/cuport/tools/reference.h"
#include "runtime_shim/kernels/loaded_kernel.h"
#include "runtime_shim/queue/queue.h"

namespace cuport::runtime {

// As load_kernel. The reference also runs kernels that were not translated, so there it is asked
// for the sizes of the arguments.
LoadedKernel& load_with_sizes(Device& device, const void* stub);
void launch_on_reference(LoadedKernel& kernel, const LaunchShape& shape,
                         std::span<const std::span<const std::byte>> arguments, Queue& queue);
int call_on_reference(const reference::RoutineCall& call, Queue& queue);
// Does nothing without the reference.
void tell_of_refused_launch(cudaError_t error);

} // namespace cuport::runtime
