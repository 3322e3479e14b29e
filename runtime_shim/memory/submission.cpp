#include "runtime_shim/memory/submission.h"

#include "runtime_shim/memory/migration.h"

namespace cuport::runtime {

Submission::~Submission() {
  stream_.end_work();
  if (needs_flush_) clFlush(stream_.queue());
  if (taking_turns_.empty()) return;
  try {
    const ClEvent marker = stream_.mark();
    for (const AllocationPointer& allocation : taking_turns_)
      note_use(*allocation, stream_, marker);
  } catch (const std::exception&) {
    stream_.device().fail(cudaErrorLaunchFailure); // The host would never get the results.
  }
}

std::byte* Submission::use_on_device(const AllocationPointer& allocation, bool writes) {
  if (&allocation->device != &stream_.device()) {
    if (is_reached_from(stream_.device(), *allocation)) return allocation->start;
    throw Error(cudaErrorInvalidDevicePointer,
                "device " + std::to_string(stream_.device().ordinal()) +
                    " cannot reach memory that was allocated while device " +
                    std::to_string(allocation->device.ordinal()) + " was current; copy it over");
  }
  if (allocation->takes_turns()) {
    give_to_device(allocation, stream_);
    allocation->turn.device_wrote |= writes;
    taking_turns_.push_back(allocation);
  }
  return device_address(allocation);
}

void Submission::may_poll() {
  for (const AllocationPointer& allocation : taking_turns_)
    allocation->turn.is_polled = allocation->turn.may_miss_writes = true;
}

void Submission::use_in_place(const AllocationPointer& allocation, bool writes) {
  if (!allocation || !allocation->takes_turns() || &allocation->device != &stream_.device()) return;
  join_turn(*allocation, stream_);
  allocation->turn.device_wrote |= writes;
  taking_turns_.push_back(allocation);
}

} // namespace cuport::runtime
