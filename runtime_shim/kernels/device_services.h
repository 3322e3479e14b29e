// The runtime's side of cuport/device_services.h: which services a kernel uses, and their memory.
#pragma once

#include "runtime_shim/kernels/registry.h"
#include "runtime_shim/memory/allocation.h"

namespace cuport::runtime {

// The place in the module's variables of the one with this symbol, if the kernel reaches it.
std::optional<std::size_t> service_variable(const KernelName& name, std::string_view symbol);

// What the variable of that symbol points to on the device, which all modules share. It is made on
// first use. Null for any other variable.
AllocationPointer service_memory(Device& device, std::string_view symbol);

// Whether the variable's memory depends on a limit, which the program may still set.
bool is_sized_by_limit(std::string_view symbol);
bool has_heap(Device& device);

} // namespace cuport::runtime
