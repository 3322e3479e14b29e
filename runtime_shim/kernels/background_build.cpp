#include "runtime_shim/kernels/background_build.h"

#include "runtime_shim/base/lock.h"
#include "runtime_shim/base/process.h"
#include "runtime_shim/base/settings.h"
#include "runtime_shim/queue/drain.h"

#include <thread>

namespace cuport::runtime {
namespace {

constinit unsigned running = 0;

// A driver's compiler may crash if the process ends under it.
void await_builds() noexcept {
  const Lock lock;
  while (running != 0) {
    const Unlocked unlocked;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

void build(LoadedKernel* kernel, const Variant& variant, const std::weak_ptr<bool>& flag) {
  const Lock lock;
  if (const std::shared_ptr<bool> is_building = flag.lock()) {
    try {
      require_compiler();
      kernel->build(variant);
    } catch (const std::exception& error) {
      trace(error.what());
    }
    *is_building = false;
  }
  --running;
}

} // namespace

void build_in_background(LoadedKernel& kernel, const Variant& variant) {
  static const unsigned most = std::max(std::thread::hardware_concurrency() / 2, 1U);
  if (*kernel.is_building_in_background || running >= most) return;
  call_at_exit<await_builds>();
  std::thread(build, &kernel, variant, std::weak_ptr(kernel.is_building_in_background)).detach();
  *kernel.is_building_in_background = true;
  ++running;
}

} // namespace cuport::runtime
