// Queues and events. Each queue has a thread, which runs its commands in order.
#pragma once

#include "tests/amd/driver/driver.h"

#include <deque>
#include <functional>

struct _cl_event : gfx::Object {
  cl_int status = CL_QUEUED;
  cl_ulong times[4] = {}; // The host's, in the order of the profiling queries.
};

struct _cl_command_queue : gfx::Object {
  cl_context context;
  std::deque<std::function<void()>> commands;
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

// Gives commands that nobody waited for some seconds to end.
void drain_queues();

} // namespace gfx
