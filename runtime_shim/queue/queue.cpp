#include "runtime_shim/queue/queue.h"

#include "runtime_shim/base/lock.h"
#include "runtime_shim/opencl/observer.h"
#include "runtime_shim/queue/enqueue.h"
#include "runtime_shim/queue/late_flush.h"

#include <map>
#include <thread>

namespace cuport::runtime {
namespace {

using QueueSet = std::map<std::uint64_t, QueuePointer>; // By number.

struct DeviceQueues {
  QueueSet all;
  // A stream joins these when it is given work, and leaves when it is next found not to belong.
  QueueSet busy, unsettled, ahead_of_legacy;
  std::vector<QueuePointer> destroyed;
  std::size_t calls_before_retiring = 0;
  bool expects_timed_events = false, profile = false, has_had_non_blocking = false;
  std::uint64_t last_work_beside_legacy = 0;
  QueuePointer legacy;
  std::map<std::thread::id, QueuePointer> per_thread;
};

template <class Test> std::vector<QueuePointer> narrow_to(QueueSet& queues, const Test& belongs) {
  // A few cost less to pass over than to take out and put back for every launch.
  constexpr std::size_t kFew = 8;
  if (queues.size() > kFew)
    std::erase_if(queues, [&](const auto& entry) { return !belongs(*entry.second); });
  std::vector<QueuePointer> found;
  for (const auto& [number, queue] : queues)
    if (belongs(*queue)) found.push_back(queue);
  return found;
}

void enqueue_wait(cl_command_queue queue, const ClEvent& event) {
  const cl_event raw = event.get();
  check(clEnqueueBarrierWithWaitList(queue, 1, &raw, nullptr), "make one stream wait for another");
}

// A kernel needs room on the device, so it would read the clock late where streams overlap. One
// stream and the legacy stream rarely do.
void profile_if_needed(Device& device) {
  DeviceQueues& queues = device.state<DeviceQueues>();
  const bool kernels_serve =
      has_clock_kernel(device) && queues.all.size() <= (queues.legacy ? 2 : 1);
  if (!queues.expects_timed_events || kernels_serve || std::exchange(queues.profile, true)) return;
  for (const QueuePointer& queue : queues_of(device)) queue->start_profiling();
}

QueuePointer make_queue(Device& device, unsigned flags, int priority) {
  const auto queue = std::make_shared<Queue>(device, flags, priority);
  device.state<DeviceQueues>().has_had_non_blocking |= (flags & cudaStreamNonBlocking) != 0;
  return device.state<DeviceQueues>().all[queue->number()] = queue;
}

constinit std::uint64_t queues_made = 0, all_work = 0;

} // namespace

Queue::Queue(Device& device, unsigned flags, int priority)
    : device_(device), flags_(flags), priority_(priority), number_(++queues_made) {
  const bool profiles = observer || device.state<DeviceQueues>().profile;
  handle_ = ((profiles ? profiled_ : plain_) = device.make_queue(profiles, priority)).get();
}

void Queue::enlist() {
  DeviceQueues& queues = device_.state<DeviceQueues>();
  const auto join = [this](QueueSet& set) {
    if (QueuePointer& place = set[number_]; !place) place = shared_from_this();
  };
  join(queues.busy);
  join(queues.unsettled);
  if (this == queues.legacy.get()) return;
  queues.last_work_beside_legacy = all_work;
  if (!(flags_ & cudaStreamNonBlocking)) join(queues.ahead_of_legacy);
}

void Queue::begin_work() {
  follow_default_rules();
  enlist();
  ++open_;
  last_work_ = ++all_work;
}

void Queue::end_work() noexcept {
  --open_;
  last_work_ = ++all_work;
  ++given_;
  ++since_timed_;
}

void Queue::note_work_beside() {
  last_work_ = ++all_work;
  ++since_timed_;
  note_finished(finished_);
}

void Queue::follow_default_rules() {
  if (flags_ & cudaStreamNonBlocking) return;
  DeviceQueues& queues = device_.state<DeviceQueues>();
  if (this != queues.legacy.get()) {
    if (queues.legacy) follow(*queues.legacy, legacy_followed_);
    return;
  }
  std::erase_if(queues.ahead_of_legacy, [this](const auto& entry) {
    Queue& other = *entry.second;
    follow(other, other.followed_by_legacy_);
    return other.open_ == 0;
  });
}

void Queue::follow(Queue& other, std::uint64_t& followed) {
  if (!other.may_be_busy() || (followed == other.given_ && other.open_ == 0)) return;
  wait_for(other.tail());
  followed = other.given_;
}

void Queue::wait_for(const ClEvent& event) {
  if (has_ended(event)) return;
  enqueue_wait(handle_, event);
  enlist();
  ++given_;
}

void Queue::submit() {
  if (!device_.capabilities().quirks.flush_drains) {
    clFlush(handle_);
    return;
  }
  is_unflushed_ = true;
  if (is_flush_due_) return;
  is_flush_due_ = flush_soon([weak = weak_from_this()] {
    const QueuePointer queue = weak.lock();
    if (!queue) return;
    queue->is_flush_due_ = false;
    queue->flush();
  });
  if (!is_flush_due_) flush();
}

void Queue::flush() {
  if (is_unflushed_) clFlush(handle_);
  is_unflushed_ = has_unflushed_mark_ = false;
}

ClEvent Queue::mark() {
  ClEvent marker;
  check_execution(device_, enqueue_marker(handle(), marker.receive()));
  return as_tail(std::move(marker));
}

ClEvent Queue::as_tail(ClEvent marker) {
  submit(); // Another queue may wait for it.
  has_unflushed_mark_ = true;
  enlist();
  tail_ = marker;
  // Work that is still open adds to the count when it ends, which makes this marker old.
  marked_ = ++given_;
  return marker;
}

ClockReading Queue::read_clock() {
  if (profiles() || device_.state<DeviceQueues>().profile || !has_clock_kernel(device_))
    return nullptr;
  for (const auto& [number, other] : device_.state<DeviceQueues>().busy)
    if (other.get() != this && ((flags_ | other->flags_) & cudaStreamNonBlocking) &&
        other->may_be_busy())
      return nullptr;
  const ClockReading reading = enqueue_clock_kernel(device_, handle_);
  enlist();
  ++given_;
  return reading;
}

cl_command_queue Queue::side_queue() {
  ClQueue& side = profiles() ? plain_ : profiled_;
  if (!side) side = device_.make_queue(!profiles(), priority_);
  return side.get();
}

void Queue::start_profiling() {
  since_timed_ = 0;
  if (profiles()) return;
  const cl_command_queue profiled = side_queue();
  if (may_be_busy()) enqueue_wait(profiled, tail());
  // Another thread may be in the middle of a command, which must end on the queue where it began.
  if (open_ == 0) handle_ = profiled_.get();
}

ClEvent Queue::timed_mark() {
  start_profiling();
  ClEvent marker;
  check_execution(device_, enqueue_stamp(device_, profiled_.get(), marker.receive()));
  if (profiles()) return as_tail(std::move(marker));
  clFlush(profiled_.get());
  wait_for(marker);
  return marker;
}

cl_command_queue Queue::begin_timed_command() {
  if (!profiles()) enqueue_wait(side_queue(), mark());
  return profiled_.get();
}

void Queue::end_timed_command(const ClEvent& command) {
  if (profiles()) return;
  clFlush(profiled_.get());
  enqueue_wait(handle_, command);
}

bool Queue::has_finished() {
  if (may_be_busy() && has_ended(tail())) {
    finished_ = given_;
    check_execution(device_, failure_of(tail_));
  }
  return !may_be_busy();
}

void Queue::finish() {
  if (!may_be_busy()) return;
  require(!in_host_task(), cudaErrorNotPermitted);
  const ClEvent marker = has_trap(device_) ? tail() : ClEvent();
  const std::uint64_t given = given_;
  const cl_command_queue queue = handle_;
  is_unflushed_ = has_unflushed_mark_ = false;
  cl_int status = CL_SUCCESS;
  if (marker) {
    wait_unlocked(device_, marker);
  } else {
    const Unlocked unlocked;
    status = clFinish(queue);
  }
  note_finished(given);
  check_execution(device_, status);
}

void Queue::note_finished(std::uint64_t position) {
  finished_ = std::max(finished_, position);
  // The next timed marker may then have to wait for this queue, which is little beside so much
  // work.
  constexpr std::uint64_t kLongUntimed = 64;
  if (profiles() && since_timed_ >= kLongUntimed && !may_be_busy() && !observer &&
      has_clock_kernel(device_))
    handle_ = side_queue();
}

void Queue::keep_until(ClEvent event, std::shared_ptr<void> object) {
  constexpr std::size_t kKeptUnasked = 16;
  if (!device_.capabilities().quirks.flush_drains || (kept_.size() + 1) % kKeptUnasked == 0)
    release_ended();
  enlist();
  kept_.emplace_back(std::move(event), std::move(object));
}

void Queue::release_ended() {
  while (!kept_.empty() && has_ended(kept_.front().first)) kept_.pop_front();
}

std::uint64_t work_count() { return all_work; }

void expect_timed_events(Device& device) {
  prepare_stamps(device);
  device.state<DeviceQueues>().expects_timed_events = true;
  profile_if_needed(device);
}

QueuePointer add_queue(Device& device, unsigned flags, int priority) {
  const QueuePointer queue = make_queue(device, flags, priority);
  // The program takes these for done.
  for (const QueuePointer& other : busy_queues(device))
    if (other->may_be_busy() && other->has_only_uploads()) queue->wait_for(other->tail());
  profile_if_needed(device);
  return queue;
}

QueuePointer per_thread_queue(Device& device) {
  QueuePointer& queue = device.state<DeviceQueues>().per_thread[std::this_thread::get_id()];
  if (!queue) (queue = add_queue(device, cudaStreamDefault))->stream = cudaStreamPerThread;
  return queue;
}

QueuePointer legacy_queue(Device& device) {
  QueuePointer& queue = device.state<DeviceQueues>().legacy;
  if (!queue) queue = make_queue(device, cudaStreamDefault, 0);
  return queue;
}

std::vector<QueuePointer> queues_of(Device& device) {
  return narrow_to(device.state<DeviceQueues>().all, [](const Queue&) { return true; });
}

std::vector<QueuePointer> busy_queues(Device& device) {
  return narrow_to(device.state<DeviceQueues>().busy, std::mem_fn(&Queue::may_be_busy));
}

std::vector<QueuePointer> unsettled_queues(Device& device) {
  return narrow_to(device.state<DeviceQueues>().unsettled, std::not_fn(&Queue::is_settled));
}

bool is_only_queue(const Queue& queue) {
  return queue.device().state<DeviceQueues>().all.size() == 1;
}

bool is_alone_at_work(const Queue& queue) {
  constexpr std::uint64_t kLately = 32;
  const DeviceQueues& queues = queue.device().state<DeviceQueues>();
  return is_only_queue(queue) || (&queue == queues.legacy.get() && !queues.has_had_non_blocking &&
                                  all_work > queues.last_work_beside_legacy + kLately);
}

void abandon_queue(const QueuePointer& queue) {
  queue->device().state<DeviceQueues>().destroyed.push_back(queue);
  retire_queues(queue->device());
}

void retire_queues(Device& device) {
  DeviceQueues& queues = device.state<DeviceQueues>();
  if (queues.calls_before_retiring > 0) {
    --queues.calls_before_retiring;
    return;
  }
  for (std::size_t left = queues.destroyed.size(); left-- > 0;) {
    QueuePointer& queue = queues.destroyed[left];
    if (!queue->has_finished() || queue->log.is_pending()) continue;
    for (QueueSet* set : {&queues.all, &queues.busy, &queues.unsettled, &queues.ahead_of_legacy})
      set->erase(queue->number());
    std::swap(queue, queues.destroyed.back());
    queues.destroyed.pop_back();
  }
  queues.calls_before_retiring = queues.destroyed.size() / 8;
}

} // namespace cuport::runtime
