#include "runtime_shim/streams/events.h"

#include "runtime_shim/base/handles.h"
#include "runtime_shim/memory/synchronize.h"
#include "runtime_shim/queue/enqueue.h"
#include "runtime_shim/streams/capture.h"
#include "support/never_destroyed.h"

#include <algorithm>

namespace cuport::runtime {
namespace {

auto& handles() { return support::never_destroyed<Handles<cudaEvent_t, Event>>(); }

} // namespace

cudaEvent_t create_event(Device& device, unsigned flags) {
  // Now, so that it does not happen between two events.
  if (!(flags & cudaEventDisableTiming)) start_profiling(device);
  const auto event = std::make_shared<Event>(Event{device, flags, {}});
  return event->handle = handles().add(event);
}

std::shared_ptr<Event> find_event(cudaEvent_t handle) {
  std::shared_ptr<Event> event = handles().at(handle);
  event->device.require_sound();
  return event;
}

void destroy_event(cudaEvent_t handle) { handles().remove(handle); }

void invalidate_events(const Device& device) {
  handles().remove_if([&](const Event& event) { return &event.device == &device; });
}

void synchronize(const Event& event) {
  require_uncaptured(event);
  if (!event.marker) return;
  wait_unlocked(event.device, event.marker);
  settle(event.device);
}

bool query(const Event& event) {
  require_uncaptured(event);
  if (event.marker && !has_ended(event.marker)) return false;
  synchronize(event);
  return true;
}

float elapsed_milliseconds(const Event& start, const Event& stop) {
  require_uncaptured(start);
  require_uncaptured(stop);
  require(start.marker && stop.marker && start.is_timed() && stop.is_timed() &&
              &start.device == &stop.device,
          cudaErrorInvalidResourceHandle);
  require(has_ended(start.marker) && has_ended(stop.marker), cudaErrorNotReady);
  const std::uint64_t first = time_of(start.marker), second = time_of(stop.marker);
  if (first == 0 || second == 0)
    throw Error(cudaErrorNotSupported, "the OpenCL driver gives no times for markers");
  const auto [from, to] = std::minmax(first, second);
  const std::uint64_t busy =
      to - from - start.device.state<BuildPauses>().between(from, to, stop.queue);
  return static_cast<float>(static_cast<double>(busy) * (first <= second ? 1e-6 : -1e-6));
}

} // namespace cuport::runtime
