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
    pause_.drained = {Moment::timed(queue)};
    if (!queue.profiles()) queue.side_queue(); // Making it takes time.
    for (const QueuePointer& other : busy_queues(queue.device()))
      if (other.get() != &queue && other->may_be_busy())
        pause_.drained.push_back(Moment::timed(*other));
  }
  ++depth;
}

BuildPause::~BuildPause() {
  if (--depth == 0 && observer) observer->end_build();
  if (pause_.drained.empty() || queue_.last_work() > work_before_) return;
  try {
    for (const QueuePointer& other : queues_of(queue_.device()))
      if (other->last_work() > work_before_) pause_.only_queue = queue_.number();
    if (!pause_.resumed) pause_.resumed = Moment::timed(queue_);
    auto& pauses = queue_.device().state<BuildPauses>();
    pauses.pending_.push_back(std::move(pause_));
    pauses.measure_ended();
  } catch (const std::exception&) {
    return; // The device has failed, and the next call on it says so.
  }
}

void BuildPause::last_until(ClEvent first_command) {
  if (!first_command || pause_.drained.empty()) return;
  if (queue_.profiles() || !has_clock_kernel(queue_.device())) {
    pause_.resumed = Moment(std::move(first_command), CL_PROFILING_COMMAND_START);
  } else if (ClEvent now; enqueue_marker(queue_.side_queue(), now.receive()) == CL_SUCCESS) {
    clFlush(queue_.side_queue());
    pause_.resumed = Moment(std::move(now));
  }
}

void BuildPauses::measure_ended() {
  std::erase_if(pending_, [this](const Pending& pause) {
    if (!pause.resumed.has_ended() || !std::ranges::all_of(pause.drained, &Moment::has_ended))
      return false;
    Span span{0, pause.resumed.time(), pause.only_queue};
    for (const Moment& moment : pause.drained) span.from = std::max(span.from, moment.time());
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
