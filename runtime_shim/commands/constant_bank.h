// Puts a kernel's __constant__ variables into NVIDIA's constant bank, where nvcc has them.
//
// The driver serves a __constant parameter from global memory, and the bank holds only what a
// program itself declares. So a variant may declare copies of the variables. A second kernel of its
// program fills them, before a launch that would find them out of date.
#pragma once

#include "runtime_shim/kernels/loaded_kernel.h"
#include "runtime_shim/queue/queue.h"

namespace cuport::runtime {

// Whether this launch should take a variant with a bank, if the form can have one.
bool takes_bank(LoadedKernel& kernel, const module::Form& form, const LaunchShape& shape,
                const Queue& queue);

// Call it just before each launch of a form that can have a bank, whether this variant does or not.
void update_bank(LoadedKernel& kernel, BuiltVariant& built, Queue& queue);

} // namespace cuport::runtime
