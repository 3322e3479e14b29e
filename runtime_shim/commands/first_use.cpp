#include "runtime_shim/commands/first_use.h"

#include "runtime_shim/base/settings.h"
#include "runtime_shim/commands/launch.h"
#include "runtime_shim/commands/small_transfer.h"
#include "runtime_shim/kernels/preload.h"
#include "runtime_shim/memory/synchronize.h"
#include "runtime_shim/opencl/observer.h"

namespace cuport::runtime {

void prepare_for_use(Device& device) {
  const std::vector<const void*> stubs = preload_kernels(device);
  // A program that is at work already must not be made to wait, nor its memory to move.
  if (stubs.empty() || !device.address_probe().skips_empty_launches || observer || any_migrates() ||
      !busy_queues(device).empty())
    return;
  tracing_failure([&] {
    const QueuePointer queue = legacy_queue(device);
    prepare_small_transfers(device);
    for (const void* stub : stubs) tracing_failure([&] { Launch::rehearse(stub, *queue); });
    synchronize(*queue);
  });
}

} // namespace cuport::runtime
