// The memory of __device__, __constant__ and __managed__ variables, made on first use. Each device
// has its own copy, except of a managed variable.
#pragma once

#include "runtime_shim/kernels/registry.h"
#include "runtime_shim/memory/allocation.h"

namespace cuport::runtime {

AllocationPointer storage_of(Device& device, const VariableName& name);
// For a caller that keeps the address from the program, and stores there only with a Copy.
AllocationPointer private_storage_of(Device& device, const VariableName& name);

// The variable that host code means by `symbol`: its shadow, or a managed variable's own address.
// Throws cudaErrorInvalidSymbol.
AllocationPointer storage_of_symbol(const void* symbol);

// Where a copy of that kind to or from a symbol starts. `with_host` is the kind that the call has
// when its other end is the host.
std::byte* in_symbol(const void* symbol, std::size_t offset, std::size_t size, cudaMemcpyKind kind,
                     cudaMemcpyKind with_host);

void* managed_address(const void* shadow);

// For a unit that is unloaded, once no work uses them.
void release_variables(Device& device, const Unit& unit);

// Gives those on the device their initial values again.
void reset_managed_variables(Device& device);

} // namespace cuport::runtime
