// Managed and mapped memory on devices that cannot share it with the host.
//
// An allocation goes to the device before the first kernel that can reach it, and comes back when
// the host learns that such a kernel has ended. Of a managed mirror, only the parts that have
// changed then need to move. A handover waits for all that used the
// allocation before, in any stream. What the host writes meanwhile is kept in a mirror's case, and
// passed on to later work. Where that cannot be done, the program stops.
#pragma once

#include "runtime_shim/base/lock.h"
#include "runtime_shim/memory/allocation.h"
#include "runtime_shim/queue/queue.h"

namespace cuport::runtime {

// While a thread has one, no other moves memory. Work that has to build thus finds its memory where
// it put it.
struct MigrationLock : ResourceLock {
  MigrationLock();
};

// These order the stream's next commands after the handover.
void give_to_device(const AllocationPointer& allocation, Queue& queue);
void give_all_to_host(Queue& queue);
void await_handover(const Allocation& allocation, Queue& queue);
// As await_handover, for work that must also see what the host has written since the handover.
void join_owner(Allocation& allocation, Queue& queue);

// Notes that the stream's work up to `marker` used the allocation.
void note_use(Allocation& allocation, const Queue& queue, const ClEvent& marker);
// Likewise, of a launch that may wait for the host. It holds up later work on any other allocation.
void note_possible_wait(const Queue& queue, const ClEvent& marker,
                        const std::vector<AllocationPointer>& reached);

// Brings back what ended work has used. May give the lock up.
void reclaim_for_host(Device& device);

} // namespace cuport::runtime
