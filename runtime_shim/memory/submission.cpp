#include "runtime_shim/memory/submission.h"

#include "runtime_shim/queue/enqueue.h"

namespace cuport::runtime {

Submission::~Submission() {
  queue_.end_work();
  if (needs_flush_) queue_.submit();
  // A kernel in another stream may be waiting for this work, and holding the driver's last thread.
  const bool needs_thread = has_trap(queue_.device()) && !is_only_queue(queue_);
  if (migrating_.empty() && !may_wait_ && !needs_thread) return;
  try {
    const ClEvent marker = queue_.mark();
    for (const AllocationPointer& allocation : migrating_) note_use(*allocation, queue_, marker);
    if (may_wait_) note_possible_wait(queue_, marker, migrating_);
    if (needs_thread) queue_.host_tasks.add(queue_.device().context(), marker, [](bool) {});
  } catch (const std::exception&) {
    queue_.device().fail(cudaErrorLaunchFailure); // The host would never get the results.
  }
}

std::byte* Submission::use_on_device(const AllocationPointer& allocation, bool writes) {
  if (&allocation->device != &queue_.device()) {
    if (is_reached_from(queue_.device(), *allocation)) return allocation->start;
    throw Error(cudaErrorInvalidDevicePointer,
                "device " + std::to_string(queue_.device().ordinal()) +
                    " cannot reach memory that was allocated while device " +
                    std::to_string(allocation->device.ordinal()) + " was current; copy it over");
  }
  if (allocation->migrates()) {
    lock_migration();
    give_to_device(allocation, queue_);
    note_migrating(allocation, writes);
  }
  return device_address(allocation);
}

void Submission::use_in_place(const AllocationPointer& allocation, bool writes) {
  if (!allocation || !allocation->migrates() || &allocation->device != &queue_.device()) return;
  lock_migration();
  join_owner(*allocation, queue_);
  note_migrating(allocation, writes);
}

void Submission::lock_migration() {
  if (migration_lock_) return;
  migration_lock_.emplace();
  queue_.follow_default_rules();
}

void Submission::note_migrating(const AllocationPointer& allocation, bool writes) {
  allocation->ownership.device_wrote |= writes;
  migrating_.push_back(allocation);
}

} // namespace cuport::runtime
