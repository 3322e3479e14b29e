#include "runtime_shim/queue/moment.h"

#include "runtime_shim/base/lock.h"

#include <atomic>
#include <chrono>
#include <optional>

namespace cuport::runtime {
namespace {

// It keeps a processor busy, as a wait in CUDA or in the driver does.
bool arrives_soon(const ClockReading& reading) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(1);
  while (*reading == 0)
    if (std::chrono::steady_clock::now() > deadline) return false;
  std::atomic_thread_fence(std::memory_order_acquire);
  return true;
}

// After a fault the value never comes, and only a later marker tells.
void await(const ClockReading& reading, const ClEvent& later) {
  while (!arrives_soon(reading) && !has_ended(later)) continue;
}

} // namespace

Moment Moment::timed(Queue& queue) {
  Moment moment;
  moment.reading_ = queue.read_clock();
  if (!moment.reading_) return Moment(queue.timed_mark());
  moment.queue_ = queue.weak_from_this();
  moment.position_ = queue.position();
  return moment;
}

bool Moment::has_ended() const {
  if (event_) return runtime::has_ended(event_);
  const QueuePointer queue = queue_.lock();
  return *reading_ != 0 || !queue || runtime::has_ended(queue->tail());
}

void Moment::wait(Device& device) const {
  if (event_) return wait_unlocked(device, event_);
  require(!in_host_task(), cudaErrorNotPermitted);
  // Another thread may record the event again meanwhile.
  const Moment kept = *this;
  const QueuePointer queue = queue_.lock();
  if (!queue) return;
  std::optional<Unlocked> unlocked(std::in_place);
  const bool has_arrived = arrives_soon(kept.reading_);
  unlocked.reset();
  if (!has_arrived) {
    const ClEvent later = queue->tail();
    unlocked.emplace();
    await(kept.reading_, later);
    unlocked.reset();
    check_execution(device, failure_of(later));
  }
  queue->note_finished(kept.position_);
}

void Moment::hold_up(Queue& queue, const Device& device) const {
  const auto by_thread = [&](const ClEvent& after, std::function<void(bool)> function) {
    queue.wait_for(queue.host_tasks.add(queue.device().context(), after, std::move(function)));
  };
  const bool is_here = &device == &queue.device();
  // A queue cannot wait for another context's event, but a thread can.
  if (event_) return is_here ? queue.wait_for(event_) : by_thread(event_, [](bool) {});
  const QueuePointer own = queue_.lock();
  if (*reading_ != 0 || !own || own.get() == &queue) return;
  if (is_here && own->horizon() == position_) return queue.wait_for(own->tail());
  // The work after it may be waiting for this stream.
  by_thread(queue.mark(),
            [reading = reading_, later = own->tail()](bool) { await(reading, later); });
}

} // namespace cuport::runtime
