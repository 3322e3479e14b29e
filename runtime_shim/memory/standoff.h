// A host and a kernel that wait for each other through memory that migrates would wait for ever,
// since each has a copy of its own. This watches the launches that may wait, and brings their
// stores to a host that waits for them. It stops the program if that cannot be done for a minute,
// or if the host writes what such a kernel could not see. A kernel with no such loop is never
// suspected.
//
// Those that give the lock up need the MigrationLock.
#pragma once

#include "runtime_shim/memory/allocation.h"
#include "runtime_shim/memory/snapshot.h"
#include "runtime_shim/queue/queue.h"

namespace cuport::runtime {

// A launch that may wait ends with `end`, and has been given these allocations.
void note_waiter(const Queue& queue, ClEvent end, const std::vector<AllocationPointer>& reached);
bool has_waiter(Device& device); // That may not have ended.

// The stream's next command is a handover, which waits for `use` in another stream.
void note_held_handover(Queue& queue, ClEvent use);

// Call it several times a second. It may take a moment, and gives the lock up.
void resolve_standoffs(Device& device);

// For a host that needs the results of ended work, while `use` of the same allocation has not
// ended. True once it has them, while the allocation stays the device's. False once `use` has
// ended, or is no longer the last of its stream.
bool fetch_past_waiter(Allocation& allocation, const ClEvent& use);

// These stop the program if the host has made a write that the device's work would miss or undo.
void stop_if_host_wrote(const Snapshot& snapshot);
void merge_or_stop(Snapshot& snapshot, const std::byte* devices, ByteRange range);

} // namespace cuport::runtime
