// Device pointers from plain buffers, for drivers whose SVM is slow to allocate.
//
// A one-line kernel reads a buffer's address, and later kernels use it as if it were SVM. OpenCL
// does not promise that this works, so each device first shows that it does.
#pragma once

#include "runtime_shim/device/device.h"

#include <cstddef>

namespace cuport::runtime {

// For checked_address_probe, on a device that has no context yet. Gives the lock up.
void compile_address_probe(const Capabilities& device);

// It has no kernel if the device fails the self-check.
AddressProbe checked_address_probe(const Device& device);

// Also makes the driver really allocate the buffer. Throws cudaErrorMemoryAllocation.
std::byte* address_of(const Device& device, const AddressProbe& probe, cl_mem buffer);

} // namespace cuport::runtime
