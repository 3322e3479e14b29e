// Calls a function on another thread, after the stream's work so far and before any later work.
#pragma once

#include "runtime_shim/commands/command.h"
#include "runtime_shim/memory/submission.h"
#include "runtime_shim/memory/synchronize.h"
#include "runtime_shim/queue/drain.h"

namespace cuport::runtime {

class HostCall final : public Command {
public:
  explicit HostCall(std::function<void(cudaError_t)> function) : function_(std::move(function)) {}
  // It is not called after a failure.
  explicit HostCall(const cudaHostNodeParams& call)
      : function_([call](cudaError_t status) {
          if (status == cudaSuccess) call.fn(call.userData);
        }),
        node_({.type = cudaGraphNodeTypeHost, .host = call}) {
    require(call.fn != nullptr);
  }

  void run(Queue& queue) const override {
    Device& device = queue.device();
    if (device.capabilities().quirks.runs_in_flush) {
      synchronize(device);
      const Unlocked unlocked;
      return function_(cudaSuccess);
    }
    const Submission submission(queue);
    give_all_to_host(queue);
    const auto task = [&device, function = function_](bool went_well) {
      cudaError_t status = went_well ? cudaSuccess : cudaErrorIllegalAddress;
      try {
        const Lock lock;
        print_logs(device);
        device.require_sound();
      } catch (const Error& error) {
        status = error.code();
      }
      function(status);
    };
    queue.wait_for(queue.host_tasks.add(device.context(), queue.mark(), task));
    drain_at_exit();
  }

  std::optional<cudaGraphNodeParams> as_node() const override { return node_; }

private:
  std::function<void(cudaError_t)> function_;
  std::optional<cudaGraphNodeParams> node_;
};

} // namespace cuport::runtime
