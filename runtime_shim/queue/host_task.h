// Host functions in a stream's order.
//
// They run on a thread of the stream's own. A driver's callback thread would not do: a function
// that blocks there stops the other streams too.
#pragma once

#include "runtime_shim/opencl/opencl.h"

#include <functional>
#include <memory>

namespace cuport::runtime {

class HostTasks {
public:
  HostTasks();

  // Calls `function`, without the lock, once `after` has ended, and tells it whether that went
  // well. Returns an event of `context` that ends when the function has returned.
  ClEvent add(cl_context context, ClEvent after, std::function<void(bool)> function);

private:
  struct Backlog;
  std::shared_ptr<Backlog> backlog_;
};

// Such a function must not wait for the device, which may be waiting for it.
bool in_host_task();
bool any_host_task_is_due();

} // namespace cuport::runtime
