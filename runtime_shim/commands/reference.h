// The shim's side of the CPU reference (reference_interface.h). Without it, all that a program pays
// is a test of one pointer for each launch.
#pragma once

#include "runtime_shim/include/cuport/tools/reference.h"

namespace cuport::runtime {

struct LaunchShape;
class LoadedKernel;
class Stream;

// Null unless the program runs as the original of `cuport verify`. Ends the process if the library
// is asked for and cannot be used.
reference::Library* reference_library();

// Call these under the lock.
void launch_on_reference(LoadedKernel& kernel, const LaunchShape& shape, void** arguments,
                         Stream& stream);
void tell_of_refused_launch(cudaError_t error);
int call_on_reference(const reference::BlasCall& call);

} // namespace cuport::runtime
