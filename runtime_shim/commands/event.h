// A CUDA event is the last moment that was recorded in it.
#pragma once

#include "runtime_shim/commands/command.h"
#include "runtime_shim/commands/lone_launch.h"
#include "runtime_shim/memory/submission.h"
#include "runtime_shim/queue/build_pauses.h"

namespace cuport::runtime {

struct CapturedPoint;

struct Event {
  Device& device;
  unsigned flags;
  Moment moment;           // None until it is recorded.
  std::uint64_t queue = 0; // The number of the one that it was recorded in.
  cudaEvent_t handle = nullptr;
  std::shared_ptr<const CapturedPoint> captured; // If it was last recorded in a capture.
  std::uint64_t record = 0;                      // The number of a timed record.
  LoneLaunch after;                              // What that record came after.

  bool is_timed() const { return !(flags & cudaEventDisableTiming); }
};

class RecordEvent final : public Command {
public:
  explicit RecordEvent(std::shared_ptr<Event> event) : event_(std::move(event)) {}

  void run(Queue& queue) const override {
    require(&event_->device == &queue.device(), cudaErrorInvalidResourceHandle);
    event_->queue = queue.number();
    event_->captured = nullptr;
    if (!event_->is_timed()) {
      queue.follow_default_rules();
      event_->moment = Moment(queue.mark());
      // It is there to be waited for. A timed one must add nothing to the time that follows it.
      return queue.flush();
    }
    LoneLaunches& lone = queue.device().state<LoneLaunches>();
    event_->after = lone.before_record(queue);
    queue.device().state<BuildPauses>().start_watching();
    queue.follow_default_rules();
    event_->moment = Moment::timed(queue);
    event_->record = lone.after_record(queue);
  }

  std::optional<cudaGraphNodeParams> as_node() const override {
    return {{.type = cudaGraphNodeTypeEventRecord, .eventRecord = {event_->handle}}};
  }

private:
  std::shared_ptr<Event> event_;
};

// The event may be another device's.
class WaitForEvent final : public Command {
public:
  explicit WaitForEvent(std::shared_ptr<const Event> event) : event_(std::move(event)) {}

  void run(Queue& queue) const override {
    if (!event_->moment) return;
    const Submission submission(queue);
    event_->moment.hold_up(queue, event_->device);
  }

  std::optional<cudaGraphNodeParams> as_node() const override {
    return {{.type = cudaGraphNodeTypeWaitEvent, .eventWait = {event_->handle}}};
  }

private:
  std::shared_ptr<const Event> event_;
};

} // namespace cuport::runtime
