#include "runtime_shim/queue/build_pauses.h"

#include "runtime_shim/base/process.h"
#include "runtime_shim/queue/enqueue.h"
#include "runtime_shim/queue/timing.h"

#include <algorithm>

namespace cuport::runtime {

void BuildPauses::begin(Stream& stream) {
  require_compiler();
  if (depth_ == 0) timing::begin_build();
  if (depth_ == 0 && is_watching_) {
    open_ = {{stream.mark()}};
    for (const StreamPointer& other : busy_streams(stream.device()))
      if (other.get() != &stream && other->may_be_busy()) open_.drained.push_back(other->tail());
  }
  ++depth_;
}

void BuildPauses::end(Stream& stream, ClEvent first_command) noexcept {
  if (depth_ == 1) timing::end_build();
  if (depth_ == 0 || --depth_ > 0 || open_.drained.empty()) return;
  try {
    if (first_command) open_.moment = CL_PROFILING_COMMAND_START;
    open_.resumed = first_command ? std::move(first_command) : stream.mark();
    pending_.push_back(std::exchange(open_, {}));
    measure_ended();
  } catch (const std::exception&) {
    open_ = {}; // The device has failed, and the next call on it says so.
  }
}

void BuildPauses::measure_ended() {
  std::erase_if(pending_, [this](const Pending& pause) {
    if (!has_ended(pause.resumed) || !std::ranges::all_of(pause.drained, has_ended)) return false;
    Span span{0, time_of(pause.resumed, pause.moment)};
    for (const ClEvent& marker : pause.drained) span.from = std::max(span.from, time_of(marker));
    if (span.from != 0 && span.from < span.to) spans_.push_back(span);
    return true;
  });
}

std::uint64_t BuildPauses::between(std::uint64_t from, std::uint64_t to) {
  measure_ended();
  std::ranges::sort(spans_, {}, &Span::from);
  std::uint64_t total = 0;
  for (const Span& span : spans_) {
    const std::uint64_t start = std::max(span.from, from), stop = std::min(span.to, to);
    if (start >= stop) continue;
    total += stop - start;
    from = stop;
  }
  return total;
}

std::uint64_t time_of(const ClEvent& event, cl_profiling_info moment) {
  cl_ulong time = 0;
  clGetEventProfilingInfo(event.get(), moment, sizeof time, &time, nullptr);
  return time;
}

} // namespace cuport::runtime
