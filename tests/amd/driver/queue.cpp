#include "tests/amd/driver/queue.h"

#include "tests/amd/driver/device.h"
#include "tests/amd/driver/objections.h"

#include <condition_variable>
#include <mutex>
#include <utility>
#include <vector>

namespace gfx {
namespace {

// One lock guards all queues and events. Their threads outlive the static objects.
auto& queues_lock = *new std::mutex;
auto& queues_changed = *new std::condition_variable;
int unfinished_commands = 0;

template <class F> void await(F condition) {
  std::unique_lock guard(queues_lock);
  queues_changed.wait(guard, condition);
}

template <class F> void change(F action) {
  {
    const std::lock_guard guard(queues_lock);
    action();
  }
  queues_changed.notify_all();
}

cl_ulong host_time() { return std::chrono::steady_clock::now().time_since_epoch().count(); }

// The lock is held. Only the thread that feeds a queue is held up by this in each round of a loop.
void run_dry(cl_command_queue queue, u64 position, const char* needless_cause = nullptr) {
  if (!queue || position <= queue->drained) return;
  queue->drained = queue->given;
  queue->last_kernel.reset();
  if (needless_cause && queue->last_giver == std::this_thread::get_id())
    note_cost(std::string(needless_cause) + " leaves the card idle");
}

cl_int wait_for_events(cl_uint count, const cl_event* events) {
  for (cl_uint k = 0; k < count; ++k) await([&] { return events[k]->status <= CL_COMPLETE; });
  return CL_SUCCESS;
}

[[noreturn]] void serve(cl_command_queue queue) {
  for (;;) {
    await([&] { return !queue->commands.empty(); });
    std::function<void()> command;
    {
      const std::lock_guard guard(queues_lock);
      command = std::move(queue->commands.front());
      queue->commands.pop_front();
    }
    command();
  }
}

cl_command_queue create_queue(cl_context context, cl_device_id, cl_command_queue_properties,
                              cl_int* status) {
  auto* const queue = new _cl_command_queue{.context = context};
  std::thread(serve, queue).detach();
  return created(queue, status);
}

cl_int queue_info(cl_command_queue queue, cl_command_queue_info what, ASKED) {
  switch (what) {
  case CL_QUEUE_DEVICE: return ANSWER(&the_device);
  case CL_QUEUE_CONTEXT: return ANSWER(queue->context);
  default: return CL_INVALID_VALUE;
  }
}

void add_event_calls() {
  calls.clRetainEvent = calls.clReleaseEvent = kSucceed;
  calls.clWaitForEvents = [](cl_uint count, const cl_event* events) {
    for (cl_uint k = 0; k < count; ++k)
      change([&] { run_dry(events[k]->queue, events[k]->position); });
    return wait_for_events(count, events);
  };
  calls.clCreateUserEvent = [](auto, cl_int* status) { return created(new _cl_event, status); };
  calls.clSetUserEventStatus = [](cl_event event, cl_int status) {
    change([&] { event->status = status; });
    return CL_SUCCESS;
  };
  calls.clGetEventInfo = [](cl_event event, cl_event_info what, ASKED) {
    const std::lock_guard guard(queues_lock);
    run_dry(event->queue, event->position, "a question about a command");
    return what == CL_EVENT_COMMAND_EXECUTION_STATUS ? ANSWER(event->status) : CL_INVALID_VALUE;
  };
  calls.clGetEventProfilingInfo = [](cl_event event, cl_profiling_info what, ASKED) {
    if (event->is_marker) object("a marker's time would be another command's, or the host's");
    return ANSWER(event->times[std::min<cl_uint>(what - CL_PROFILING_COMMAND_QUEUED, 3)]);
  };
}

} // namespace

cl_int enqueue(cl_command_queue queue, bool blocking, Events events, std::function<void()> work) {
  const cl_event event = new _cl_event;
  event->times[0] = event->times[1] = host_time();
  if (events.own) *events.own = event;
  const std::vector awaited(events.awaited, events.awaited + events.count);
  change([&] {
    ++unfinished_commands;
    event->queue = queue;
    event->position = ++queue->given;
    queue->last_giver = std::this_thread::get_id();
    if (blocking) run_dry(queue, event->position);
    queue->commands.push_back([=, work = std::move(work)] {
      wait_for_events(awaited.size(), awaited.data());
      event->times[2] = host_time();
      work();
      event->times[3] = host_time();
      change([&] {
        event->status = CL_COMPLETE;
        --unfinished_commands;
      });
    });
  });
  return wait_for_events(blocking, &event);
}

std::shared_ptr<const Footprint> exchange_last_kernel(cl_command_queue queue,
                                                      std::shared_ptr<const Footprint> next) {
  const std::lock_guard guard(queues_lock);
  return std::exchange(queue->last_kernel, std::move(next));
}

void drain_queues() {
  std::unique_lock guard(queues_lock);
  queues_changed.wait_for(guard, std::chrono::seconds(10), [] { return unfinished_commands == 0; });
}

void add_queue_calls() {
  calls.clCreateCommandQueue = create_queue;
  calls.clGetCommandQueueInfo = queue_info;
  calls.clRetainCommandQueue = calls.clReleaseCommandQueue = kSucceed;
  calls.clFlush = [](cl_command_queue queue) {
    change([&] { run_dry(queue, queue->given, "a flush"); });
    return CL_SUCCESS;
  };
  calls.clFinish = [](cl_command_queue queue) { return enqueue(queue, true, {}, [] {}); };
  calls.clEnqueueMarkerWithWaitList =
      calls.clEnqueueBarrierWithWaitList = [](cl_command_queue queue, WAITS) {
        const cl_int status = enqueue(queue, false, EVENTS, [] {});
        if (own_event) (*own_event)->is_marker = true;
        return status;
      };
  add_event_calls();
}

} // namespace gfx
