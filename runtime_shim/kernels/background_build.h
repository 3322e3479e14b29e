// Builds optional variants on other threads, while launches go on with the variants that they have.
#pragma once

#include "runtime_shim/kernels/loaded_kernel.h"

namespace cuport::runtime {

// Does nothing if the kernel is being built or no processor is free, so ask at each launch until
// the kernel has the variant. The process waits for such builds before it exits.
void build_in_background(LoadedKernel& kernel, const Variant& variant);

} // namespace cuport::runtime
