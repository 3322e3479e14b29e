#include "tests/amd/driver/queue.h"

#include "tests/amd/driver/device.h"

#include <condition_variable>
#include <mutex>
#include <thread>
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
  calls.clWaitForEvents = wait_for_events;
  calls.clCreateUserEvent = [](auto, cl_int* status) { return created(new _cl_event, status); };
  calls.clSetUserEventStatus = [](cl_event event, cl_int status) {
    change([&] { event->status = status; });
    return CL_SUCCESS;
  };
  calls.clGetEventInfo = [](cl_event event, cl_event_info what, ASKED) {
    const std::lock_guard guard(queues_lock);
    return what == CL_EVENT_COMMAND_EXECUTION_STATUS ? ANSWER(event->status) : CL_INVALID_VALUE;
  };
  calls.clGetEventProfilingInfo = [](cl_event event, cl_profiling_info what, ASKED) {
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

void drain_queues() {
  std::unique_lock guard(queues_lock);
  queues_changed.wait_for(guard, std::chrono::seconds(10), [] { return unfinished_commands == 0; });
}

void add_queue_calls() {
  calls.clCreateCommandQueue = create_queue;
  calls.clGetCommandQueueInfo = queue_info;
  calls.clRetainCommandQueue = calls.clReleaseCommandQueue = calls.clFlush = kSucceed;
  calls.clFinish = [](cl_command_queue queue) { return enqueue(queue, true, {}, [] {}); };
  calls.clEnqueueMarkerWithWaitList = calls.clEnqueueBarrierWithWaitList =
      [](cl_command_queue queue, WAITS) { return enqueue(queue, false, EVENTS, [] {}); };
  add_event_calls();
}

} // namespace gfx
