#include "runtime_shim/queue/drain.h"

#include "runtime_shim/base/lock.h"
#include "runtime_shim/base/process.h"
#include "runtime_shim/queue/open_devices.h"

#include <thread>

namespace cuport::runtime {
namespace {

using namespace std::chrono_literals;

void drain_cpu_devices() noexcept {
  const Lock lock;
  if (!has_driver()) return;
  try {
    ResourceLock::wait_for_all();
    for (Device* device : open_devices())
      if (device->capabilities().is_cpu)
        for (const QueuePointer& queue : busy_queues(*device))
          if (!finishes_within(*queue, 10s)) return;
  } catch (const std::exception&) {
    return; // A device that has failed runs nothing more.
  }
}

} // namespace

bool finishes_within(Queue& queue, std::chrono::microseconds patience) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (!queue.has_finished()) {
    if (std::chrono::steady_clock::now() >= deadline) return false;
    const Unlocked unlocked;
    std::this_thread::sleep_for(patience / 1000);
  }
  return true;
}

void drain_at_exit() { call_at_exit<drain_cpu_devices>(); }

} // namespace cuport::runtime
