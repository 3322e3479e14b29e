// A CUDA stream, as a handle names it: the one place through which a program's commands pass.
#pragma once

#include "runtime_shim/queue/open_devices.h"
#include "runtime_shim/streams/capture.h"

#include <concepts>

namespace cuport::runtime {

class Stream {
public:
  // Null and cudaStreamLegacy are the current device's legacy default stream. Throws
  // cudaErrorInvalidResourceHandle, or the failure that the stream's device is left with.
  explicit Stream(cudaStream_t handle);

  Queue& queue() const { return *queue_; }
  Device& device() const { return queue_->device(); }

  // While the stream is captured, its graph gets the command.
  template <std::derived_from<Command> Kind> void run(const Kind& command) const {
    if (CapturedStream* captured = captured_stream(*queue_))
      return captured->add(std::make_shared<Kind>(command));
    command.run(*queue_);
  }

private:
  QueuePointer queue_;
};

cudaStream_t create_stream(Device& device, unsigned flags, int priority);
void destroy_stream(cudaStream_t handle);
void invalidate_streams(const Device& device);

} // namespace cuport::runtime
