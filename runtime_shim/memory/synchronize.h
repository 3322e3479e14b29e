// The points at which the host learns that work has ended. There printf's text appears, shared
// memory comes back, and a kernel's failure becomes an error.
//
// All of these may give the lock up.
#pragma once

#include "runtime_shim/commands/event.h"
#include "runtime_shim/memory/allocation.h"
#include "runtime_shim/queue/queue.h"

namespace cuport::runtime {

void synchronize(Device& device);
void synchronize(Stream& stream);
void synchronize(const Event& event);

// Whether the work has ended.
bool query(Stream& stream);
bool query(const Event& event);

// Whether CUDA_LAUNCH_BLOCKING asks that launches return only when their kernels have ended.
bool do_launches_block();

// Calls `function` on another thread, after the stream's work so far and before any later work.
void call_in_order(Stream& stream, std::function<void(cudaError_t)> function);

// When memory is short, waits for pending frees, and drops the streams' scratch memory.
AllocationPointer allocate_making_room(Device& device, std::size_t size);

// Waits for all work that could be using the allocation, as cudaFree does.
void free_allocation(AllocationPointer allocation);
void free_in_order(AllocationPointer allocation, Stream& stream);

void reset(Device& device);

// A CPU driver may crash if the process ends under a kernel that it is building or running. After
// this call, the process waits a little for such work first.
void drain_at_exit();

} // namespace cuport::runtime
