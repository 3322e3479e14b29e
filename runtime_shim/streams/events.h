// The handles of events, and what a program may ask of one.
#pragma once

#include "runtime_shim/commands/event.h"

namespace cuport::runtime {

cudaEvent_t create_event(Device& device, unsigned flags);
std::shared_ptr<Event> find_event(cudaEvent_t handle);
void destroy_event(cudaEvent_t handle);
void invalidate_events(const Device& device);

// These may give the lock up.
void synchronize(const Event& event);
bool query(const Event& event); // Whether it has ended.

// Leaves out the time for which the device stood idle while kernels were built.
float elapsed_milliseconds(const Event& start, const Event& stop);

} // namespace cuport::runtime
