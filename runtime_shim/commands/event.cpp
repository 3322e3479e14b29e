#include "runtime_shim/commands/event.h"

#include "runtime_shim/base/handles.h"
#include "runtime_shim/memory/submission.h"
#include "runtime_shim/queue/build_pauses.h"
#include "runtime_shim/queue/enqueue.h"
#include "support/never_destroyed.h"

#include <algorithm>

namespace cuport::runtime {
namespace {

using EventHandles = Handles<cudaEvent_t, Event>;

bool is_timed(const Event& event) { return !(event.flags & cudaEventDisableTiming); }

} // namespace

cudaEvent_t create_event(Device& device, unsigned flags) {
  return support::never_destroyed<EventHandles>().add(
      std::make_shared<Event>(Event{device, flags, {}}));
}

std::shared_ptr<Event> find_event(cudaEvent_t handle) {
  std::shared_ptr<Event> event = support::never_destroyed<EventHandles>().at(handle);
  event->device.require_sound();
  return event;
}

void destroy_event(cudaEvent_t handle) { support::never_destroyed<EventHandles>().remove(handle); }

void invalidate_events(const Device& device) {
  support::never_destroyed<EventHandles>().remove_if(
      [&](const Event& event) { return &event.device == &device; });
}

void record(Event& event, Stream& stream) {
  require(&event.device == &stream.device(), cudaErrorInvalidResourceHandle);
  if (is_timed(event)) event.device.state<BuildPauses>().start_watching();
  stream.follow_default_rules();
  event.marker = stream.mark();
}

void make_wait(Stream& stream, const Event& event) {
  if (!event.marker) return;
  const Submission submission(stream);
  if (&event.device == &stream.device()) return stream.wait_for(event.marker);
  // A queue cannot wait for another context's event, but a thread can.
  stream.wait_for(stream.host_tasks.add(stream.device().context(), event.marker, [](bool) {}));
}

float elapsed_milliseconds(const Event& start, const Event& stop) {
  require(start.marker && stop.marker && is_timed(start) && is_timed(stop) &&
              &start.device == &stop.device,
          cudaErrorInvalidResourceHandle);
  require(has_ended(start.marker) && has_ended(stop.marker), cudaErrorNotReady);
  const std::uint64_t first = time_of(start.marker), second = time_of(stop.marker);
  if (first == 0 || second == 0)
    throw Error(cudaErrorNotSupported, "the OpenCL driver gives no times for markers");
  const auto [from, to] = std::minmax(first, second);
  const std::uint64_t busy = to - from - start.device.state<BuildPauses>().between(from, to);
  return static_cast<float>(static_cast<double>(busy) * (first <= second ? 1e-6 : -1e-6));
}

} // namespace cuport::runtime
