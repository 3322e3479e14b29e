// Device pointers from plain buffers, for drivers whose SVM is slow to allocate.
//
// A one-line kernel reads a buffer's address, and later kernels use it as if it were SVM. OpenCL
// does not promise that this works, so each device first shows that it does.
#pragma once

#include "runtime_shim/core/device.h"

#include <cstddef>

namespace cuport::runtime {

// The kernel for address_of, or none if the device fails the self-check.
ClKernel checked_address_probe(const Device& device);

// Also makes the driver really allocate the buffer, and overwrites its first 8 bytes.
// Throws cudaErrorMemoryAllocation.
std::byte* address_of(const Device& device, cl_kernel probe, cl_mem buffer);

} // namespace cuport::runtime
