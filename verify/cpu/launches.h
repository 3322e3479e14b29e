// A launch from the shim: runs it in its stream, has it recorded, and runs it again in other ways
// to learn which of its results CUDA leaves open.
#pragma once

#include "runtime_shim/include/cuport/tools/reference.h"

namespace cuport::reference {

// Throws std::bad_alloc.
cudaError_t submit_launch(const KernelCall& call, const AddressSpace& address_space);

} // namespace cuport::reference
