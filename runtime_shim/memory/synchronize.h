// The points at which the host learns that work has ended. There printf's text appears, shared
// memory comes back, and a kernel's failure becomes an error.
//
// All of these may give the lock up.
#pragma once

#include "runtime_shim/memory/allocation.h"
#include "runtime_shim/queue/queue.h"

namespace cuport::runtime {

void synchronize(Device& device);
void synchronize(Queue& queue);

// Whether the work has ended.
bool query(Queue& queue);

// Call after another kind of wait.
void settle(Device& device);
// Prints what ended kernels have written, and leaves the device with their failure.
void print_logs(Device& device);

// When memory is short, waits for pending frees, and drops the streams' scratch memory.
AllocationPointer allocate_making_room(Device& device, std::size_t size);

// Waits for all work that could be using the allocation, as cudaFree does.
void free_allocation(AllocationPointer allocation);

} // namespace cuport::runtime
