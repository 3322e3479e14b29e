// A device and its kernels in CUDA's terms. docs/runtime.md says which values OpenCL supplies.
#pragma once

#include "runtime_shim/kernels/loaded_kernel.h"

namespace cuport::runtime {

cudaDeviceProp properties_of(const Capabilities& device);
// The fields that it leaves out, since the first question may have to start a library.
void add_memory_system(const Capabilities& device, cudaDeviceProp& properties);

// Throws cudaErrorInvalidValue for a number that is no cudaDeviceAttr.
int attribute_of(const Capabilities& device, int attribute);

// Builds the kernel, to learn what it needs.
cudaFuncAttributes attributes_of(LoadedKernel& kernel);

// How many blocks one processor holds at a time.
int resident_blocks(LoadedKernel& kernel, int block_size, std::size_t dynamic_shared);

} // namespace cuport::runtime
