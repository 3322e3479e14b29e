// A CUDA event is the last marker that was recorded in it.
#pragma once

#include "runtime_shim/commands/command.h"
#include "runtime_shim/memory/submission.h"
#include "runtime_shim/queue/build_pauses.h"

namespace cuport::runtime {

struct CapturedPoint;

struct Event {
  Device& device;
  unsigned flags;
  ClEvent marker;          // None until it is recorded.
  std::uint64_t queue = 0; // The number of the one that it was recorded in.
  cudaEvent_t handle = nullptr;
  std::shared_ptr<const CapturedPoint> captured; // If it was last recorded in a capture.

  bool is_timed() const { return !(flags & cudaEventDisableTiming); }
};

class RecordEvent final : public Command {
public:
  explicit RecordEvent(std::shared_ptr<Event> event) : event_(std::move(event)) {}

  void run(Queue& queue) const override {
    require(&event_->device == &queue.device(), cudaErrorInvalidResourceHandle);
    if (event_->is_timed()) queue.device().state<BuildPauses>().start_watching();
    queue.follow_default_rules();
    event_->marker = event_->is_timed() ? queue.timed_mark() : queue.mark();
    event_->queue = queue.number();
    // It is there to be waited for. A timed one must add nothing to the time that follows it.
    if (!event_->is_timed()) queue.flush();
    event_->captured = nullptr;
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
    if (!event_->marker) return;
    const Submission submission(queue);
    if (&event_->device == &queue.device()) return queue.wait_for(event_->marker);
    // A queue cannot wait for another context's event, but a thread can.
    queue.wait_for(queue.host_tasks.add(queue.device().context(), event_->marker, [](bool) {}));
  }

  std::optional<cudaGraphNodeParams> as_node() const override {
    return {{.type = cudaGraphNodeTypeWaitEvent, .eventWait = {event_->handle}}};
  }

private:
  std::shared_ptr<const Event> event_;
};

} // namespace cuport::runtime
