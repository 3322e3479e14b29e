#include "runtime_shim/kernels/preload.h"

#include "runtime_shim/base/lock.h"
#include "runtime_shim/base/settings.h"
#include "runtime_shim/kernels/loaded_kernel.h"
#include "runtime_shim/queue/build_pauses.h"
#include "support/progress.h"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <thread>

namespace cuport::runtime {
namespace {

using Clock = std::chrono::steady_clock;

// A program may hold hundreds of kernels and launch few. Those that are left wait for a launch.
constexpr std::chrono::seconds kLongestStart{3};

struct Preloaded {
  std::size_t kernels = 0;
};

// Drivers for CPUs take seconds over a kernel, and PoCL does most of that at the launch anyway.
bool loads_eagerly(const Capabilities& device) {
  const Loading choice = settings().loading;
  return choice == Loading::Eager || (choice == Loading::Automatic && device.is_gpu);
}

void build_likely_variant(LoadedKernel& kernel) {
  // A form that fails to build leaves the list.
  for (const module::Form* tried = nullptr; tried != kernel.forms().front();) {
    tried = kernel.forms().front();
    if (!tried->needs_block_size) kernel.build(kernel.plain_variant(*tried, {1, 1, 1}, 0));
  }
}

// Threads share it under the lock.
struct Backlog {
  void work() {
    const Lock lock;
    while (next < stubs.size() && Clock::now() < deadline) {
      progress.show("cuport: building kernel " + std::to_string(next + 1) + " of " +
                    std::to_string(stubs.size()));
      try {
        build_likely_variant(load_kernel(device, stubs[next++]));
      } catch (const std::exception& error) {
        trace(error.what());
      }
    }
  }

  Device& device;
  std::vector<const void*> stubs;
  std::size_t next = 0;
  Clock::time_point deadline = Clock::now() + kLongestStart;
  support::Progress progress{isatty(STDERR_FILENO) != 0};
};

} // namespace

void preload_kernels(Device& device) {
  const std::vector<const void*>& stubs = kernel_stubs();
  const std::size_t first = std::exchange(device.state<Preloaded>().kernels, stubs.size());
  if (first == stubs.size() || !loads_eagerly(device.capabilities())) return;
  try {
    Backlog backlog{device, {stubs.begin() + static_cast<std::ptrdiff_t>(first), stubs.end()}};
    const ResourceLock no_reset(&backlog);
    const BuildPause pause(*legacy_queue(device));
    const Unlocked unlocked(Unlocked::For::Build);
    std::vector<std::jthread> helpers;
    const std::size_t threads =
        std::min<std::size_t>(std::thread::hardware_concurrency(), backlog.stubs.size());
    while (helpers.size() + 1 < threads) helpers.emplace_back(&Backlog::work, &backlog);
    backlog.work();
  } catch (const std::exception& error) {
    trace(error.what()); // The call that came first has succeeded all the same.
  }
}

} // namespace cuport::runtime
