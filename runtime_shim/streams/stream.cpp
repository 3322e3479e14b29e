#include "runtime_shim/streams/stream.h"

#include "runtime_shim/base/handles.h"
#include "runtime_shim/base/process.h"
#include "support/never_destroyed.h"

#include <algorithm>

namespace cuport::runtime {
namespace {

auto& handles() { return support::never_destroyed<Handles<cudaStream_t, Queue>>(); }

QueuePointer queue_of(cudaStream_t handle) {
  if (!handle || handle == cudaStreamLegacy) return legacy_queue(current_device());
  if (handle == cudaStreamPerThread) return per_thread_queue(current_device());
  require_driver();
  QueuePointer queue = handles().at(handle);
  queue->device().require_sound();
  return queue;
}

} // namespace

Stream::Stream(cudaStream_t handle) : queue_(queue_of(handle)) {}

cudaStream_t create_stream(Device& device, unsigned flags, int priority) {
  retire_queues(device);
  const QueuePointer queue =
      add_queue(device, flags, std::clamp(priority, greatest_priority(device.capabilities()), 0));
  return queue->stream = handles().add(queue);
}

void destroy_stream(cudaStream_t handle) { abandon_queue(handles().remove(handle)); }

void invalidate_streams(const Device& device) {
  handles().remove_if([&](const Queue& each) { return &each.device() == &device; });
}

} // namespace cuport::runtime
