// Memory with one address, whose pages move to whichever processor touches them.
//
// NVIDIA's OpenCL has no call for it, but its driver works through the same kernel module as CUDA's
// managed memory, nvidia-uvm. A shared mapping of the driver's descriptor for that module is such
// memory. On a CPU any memory is. OpenCL knows no buffer for it, so only kernels can name it.
#pragma once

#include "runtime_shim/device/capabilities.h"

#include <memory>
#include <vector>

namespace cuport::runtime {

// The process's descriptors for the module. Ask before the driver is loaded: those are not its own.
std::vector<int> paging_descriptors();
// Looks for the driver's descriptor, and says whether map_pages will work for NVIDIA's devices.
bool find_paging(const std::vector<int>& earlier);

// Throws cudaErrorMemoryAllocation.
std::shared_ptr<void> map_pages(const Capabilities& device, std::size_t bytes);

// Hints, which return when the pages have moved. None fails, whatever the range.
void move_pages_to_device(const Capabilities& device, const void* start, std::size_t bytes);
void move_pages_to_host(const void* start, std::size_t bytes);

} // namespace cuport::runtime
