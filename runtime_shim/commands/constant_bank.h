// Puts a kernel's __constant__ variables into NVIDIA's constant bank, where nvcc has them.
//
// The driver serves a __constant parameter from global memory, and the bank holds only what a
// program itself declares. So a variant may declare copies of the variables. A second kernel of its
// program fills them, before a launch that would find them out of date.
#pragma once

#include "runtime_shim/kernels/loaded_kernel.h"
#include "runtime_shim/queue/queue.h"

namespace cuport::runtime {

// Whether this launch should take this variant, which has a bank.
bool takes_bank(LoadedKernel& kernel, const Variant& variant, const LaunchShape& shape,
                const Queue& queue);

// Call it just before each launch of a form that can have a bank, whether this variant does or not.
void update_bank(LoadedKernel& kernel, BuiltVariant& built, Queue& queue);

} // namespace cuport::runtime
