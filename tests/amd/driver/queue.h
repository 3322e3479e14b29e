// Queues and events. Each queue has a thread, which runs its commands in order.
#pragma once

#include "tests/amd/driver/driver.h"

#include <deque>
#include <functional>
#include <memory>
#include <thread>

namespace gfx {
class Footprint;
}

struct _cl_event : gfx::Object {
  cl_int status = CL_QUEUED;
  cl_ulong times[4] = {};           // The host's, in the order of the profiling queries.
  cl_command_queue queue = nullptr; // Null for a user event.
  gfx::u64 position = 0;
  bool is_marker = false;
};

struct _cl_command_queue : gfx::Object {
  cl_context context;
  std::deque<std::function<void()>> commands;
  // AMD's runtime learns that commands have ended only by letting their queue run dry.
  gfx::u64 given = 0, drained = 0;
  std::thread::id last_giver;
  std::shared_ptr<const gfx::Footprint> last_kernel; // Since it last ran dry.
};

namespace gfx {

// What a command waits for, and where its own event goes.
struct Events {
  cl_uint count = 0;
  const cl_event* awaited = nullptr;
  cl_event* own = nullptr;
};

// The parameters that end each command, and the Events that they make.
#define WAITS cl_uint awaited_count, const cl_event *awaited, cl_event *own_event
#define EVENTS (Events{awaited_count, awaited, own_event})

cl_int enqueue(cl_command_queue queue, bool blocking, Events events, std::function<void()> work);

std::shared_ptr<const Footprint> exchange_last_kernel(cl_command_queue queue,
                                                      std::shared_ptr<const Footprint> next);

// Gives commands that nobody waited for some seconds to end.
void drain_queues();

} // namespace gfx
