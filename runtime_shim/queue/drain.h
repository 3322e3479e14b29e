// Waits for work, but only for so long.
#pragma once

#include "runtime_shim/queue/queue.h"

#include <unistd.h>

#include <chrono>
#include <cstdlib>

namespace cuport::runtime {

// Gives the lock up meanwhile.
bool finishes_within(Queue& queue, std::chrono::microseconds patience);

// After this call, the function runs once or twice when this process, but no child of it, exits.
// The main thread's destructors run before any handler, and so before the driver's compiler is torn
// down. The handler serves programs that call from other threads only.
template <void (*kFunction)() noexcept> void call_at_exit() {
  static const pid_t process = getpid();
  static constexpr auto call = [] {
    if (getpid() == process && !in_host_task()) kFunction();
  };
  struct AtThreadExit {
    ~AtThreadExit() {
      if (gettid() == process) call();
    }
  };
  [[maybe_unused]] static const int registered = std::atexit(call);
  [[maybe_unused]] static thread_local const AtThreadExit at_thread_exit;
}

// A CPU driver may crash if the process ends under a kernel that it is building or running. After
// this call, the process waits a little for such work first.
void drain_at_exit();

} // namespace cuport::runtime
