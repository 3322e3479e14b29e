#include "runtime_shim/queue/build_pauses.h"

#include "runtime_shim/base/process.h"
#include "runtime_shim/opencl/observer.h"
#include "runtime_shim/queue/enqueue.h"

#include <algorithm>

namespace cuport::runtime {
namespace {

constinit thread_local unsigned depth = 0;

} // namespace

BuildPause::BuildPause(Queue& queue) : queue_(queue) {
  require_compiler();
  if (depth == 0 && observer) observer->begin_build();
  if (depth == 0 && queue.device().state<BuildPauses>().is_watching_) {
    pause_.drained = {queue.mark()};
    for (const QueuePointer& other : busy_queues(queue.device()))
      if (other.get() != &queue && other->may_be_busy()) pause_.drained.push_back(other->tail());
  }
  ++depth;
}

BuildPause::~BuildPause() {
  if (--depth == 0 && observer) observer->end_build();
  if (pause_.drained.empty() || queue_.last_work() > work_before_) return;
  try {
    for (const QueuePointer& other : queues_of(queue_.device()))
      if (other->last_work() > work_before_) pause_.only_queue = queue_.number();
    if (pause_.resumed)
      pause_.moment = CL_PROFILING_COMMAND_START;
    else
      pause_.resumed = queue_.mark();
    auto& pauses = queue_.device().state<BuildPauses>();
    pauses.pending_.push_back(std::move(pause_));
    pauses.measure_ended();
  } catch (const std::exception&) {
    return; // The device has failed, and the next call on it says so.
  }
}

void BuildPauses::measure_ended() {
  std::erase_if(pending_, [this](const Pending& pause) {
    if (!has_ended(pause.resumed) || !std::ranges::all_of(pause.drained, has_ended)) return false;
    Span span{0, time_of(pause.resumed, pause.moment), pause.only_queue};
    for (const ClEvent& marker : pause.drained) span.from = std::max(span.from, time_of(marker));
    if (span.from != 0 && span.from < span.to) spans_.push_back(span);
    return true;
  });
}

std::uint64_t BuildPauses::between(std::uint64_t from, std::uint64_t to, std::uint64_t queue) {
  measure_ended();
  std::ranges::sort(spans_, {}, &Span::from);
  std::uint64_t total = 0;
  for (const Span& span : spans_) {
    const std::uint64_t start = std::max(span.from, from), stop = std::min(span.to, to);
    if (start >= stop || (span.only_queue != 0 && span.only_queue != queue)) continue;
    total += stop - start;
    from = stop;
  }
  return total;
}

} // namespace cuport::runtime
