#include "runtime_shim/streams/events.h"

#include "runtime_shim/base/handles.h"
#include "runtime_shim/memory/synchronize.h"
#include "runtime_shim/streams/capture.h"
#include "support/never_destroyed.h"

#include <algorithm>
#include <tuple>

namespace cuport::runtime {
namespace {

auto& handles() { return support::never_destroyed<Handles<cudaEvent_t, Event>>(); }

} // namespace

cudaEvent_t create_event(Device& device, unsigned flags) {
  // Now, so that it does not happen between two events.
  if (!(flags & cudaEventDisableTiming)) expect_timed_events(device);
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
  if (!event.moment) return;
  event.moment.wait(event.device);
  settle(event.device);
}

bool query(const Event& event) {
  require_uncaptured(event);
  if (event.moment && !event.moment.has_ended()) return false;
  synchronize(event);
  return true;
}

float elapsed_milliseconds(const Event& start, const Event& stop) {
  require_uncaptured(start);
  require_uncaptured(stop);
  require(start.moment && stop.moment && start.is_timed() && stop.is_timed() &&
              &start.device == &stop.device,
          cudaErrorInvalidResourceHandle);
  require(start.moment.has_ended() && stop.moment.has_ended(), cudaErrorNotReady);
  const std::uint64_t first = start.moment.time(), second = stop.moment.time();
  if (first == 0 || second == 0)
    throw Error(cudaErrorNotSupported, "the OpenCL driver gives no times for markers");
  const auto [from, to] = std::minmax(first, second);
  std::uint64_t busy = to - from - start.device.state<BuildPauses>().between(from, to, stop.queue);
  const auto& [earlier, later] = first <= second ? std::tie(start, stop) : std::tie(stop, start);
  if (later.after.kernel && later.after.start == earlier.record)
    busy = start.device.state<LoneLaunches>().read(later.after, busy);
  return static_cast<float>(static_cast<double>(busy) * (first <= second ? 1e-6 : -1e-6));
}

} // namespace cuport::runtime
