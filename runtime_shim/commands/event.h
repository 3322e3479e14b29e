// A CUDA event is the last marker that was recorded in it.
#pragma once

#include "runtime_shim/queue/queue.h"

namespace cuport::runtime {

struct Event {
  Device& device;
  unsigned flags;
  ClEvent marker; // None until it is recorded.
};

cudaEvent_t create_event(Device& device, unsigned flags);
std::shared_ptr<Event> find_event(cudaEvent_t handle);
void destroy_event(cudaEvent_t handle);
void invalidate_events(const Device& device);

void record(Event& event, Stream& stream);
// The event may be another device's.
void make_wait(Stream& stream, const Event& event);

// Leaves out the time for which the device stood idle while kernels were built.
float elapsed_milliseconds(const Event& start, const Event& stop);

} // namespace cuport::runtime
