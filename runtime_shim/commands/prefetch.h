// Moves the pages of managed memory ahead of their use. Does nothing where pages do not move.
#pragma once

#include "runtime_shim/commands/command.h"
#include "runtime_shim/device/paged_memory.h"
#include "runtime_shim/memory/submission.h"

namespace cuport::runtime {

class Prefetch final : public Command {
public:
  // To the host if there is no device.
  Prefetch(const void* start, std::size_t bytes, const Device* to)
      : allocation_(find_place(start).allocation), start_(start), bytes_(bytes), to_(to) {}

  void run(Queue& queue) const override {
    if (bytes_ == 0 || !allocation_->is_paged()) return;
    const auto move = [to = to_, start = start_, bytes = bytes_](bool /*went_well*/) {
      if (to)
        move_pages_to_device(to->capabilities(), start, bytes);
      else
        move_pages_to_host(start, bytes);
    };
    queue.follow_default_rules();
    if (!queue.may_be_busy()) {
      const Unlocked unlocked;
      return move(true);
    }
    const Submission submission(queue);
    queue.wait_for(queue.host_tasks.add(queue.device().context(), queue.mark(), move));
  }

  std::optional<cudaGraphNodeParams> as_node() const override {
    return {{.type = cudaGraphNodeTypeEmpty}};
  }

private:
  AllocationPointer allocation_;
  const void* start_;
  std::size_t bytes_;
  const Device* to_;
};

} // namespace cuport::runtime
