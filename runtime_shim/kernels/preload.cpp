#include "runtime_shim/kernels/preload.h"

#include "runtime_shim/base/lock.h"
#include "runtime_shim/base/settings.h"
#include "runtime_shim/kernels/device_services.h"
#include "runtime_shim/kernels/loaded_kernel.h"
#include "runtime_shim/kernels/variables.h"
#include "runtime_shim/memory/copy_kernel.h"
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

void build_likely_variant(LoadedKernel& kernel) {
  // A form that fails to build leaves the list.
  for (const module::Form* tried = nullptr; tried != kernel.forms().front();) {
    tried = kernel.forms().front();
    if (!tried->needs_block_size) kernel.build(kernel.plain_variant(*tried, {1, 1, 1}, 0));
  }
}

void build_known_variants(LoadedKernel& kernel) {
  std::vector<Variant> wanted; // A launch may change the history during a build.
  for (const KnownVariant& known : kernel.history().variants())
    if (known.is_worth_building() && std::ranges::count(kernel.forms(), known.variant.form) != 0 &&
        (known.variant.unchecked.empty() || !kernel.device().address_probe().takes_numbers) &&
        (settings().specialize || known.variant.specialization == Specialization()))
      wanted.push_back(known.variant);
  for (const Variant& variant : wanted) kernel.build(variant);
}

void make_variables(LoadedKernel& kernel) {
  for (const module::Parameter& parameter : kernel.forms().front()->parameters)
    if ((parameter.kind == module::ParameterKind::Variable &&
         !is_sized_by_limit(kernel.unit().module().variables[parameter.index].symbol)) ||
        parameter.kind == module::ParameterKind::ConstantVariable)
      storage_of(kernel.device(), definition_of(kernel.unit(), parameter.index));
}

// An earlier run had to build it at a launch.
bool was_missed(Device& device, const void* stub) {
  try {
    return !load_kernel(device, stub).history().variants().empty();
  } catch (const Error&) {
    return false;
  }
}

// The launch that needs the build reports it.
template <class Build> void tracing_failure(const Build& build) {
  try {
    build();
  } catch (const std::exception& error) {
    trace(error.what());
  }
}

// Threads share it under the lock.
struct Backlog {
  void work() {
    const Lock lock;
    if (std::exchange(wants_copy_kernel, false))
      tracing_failure([&] { prepare_copy_kernel(device); });
    while (next < stubs.size() && Clock::now() < deadline) {
      progress.show("cuport: building kernel " + std::to_string(next + 1) + " of " +
                    std::to_string(stubs.size()));
      tracing_failure([&] {
        LoadedKernel& kernel = load_kernel(device, stubs[next++]);
        build_likely_variant(kernel);
        build_known_variants(kernel);
        make_variables(kernel);
      });
    }
  }

  Device& device;
  std::vector<const void*> stubs;
  bool wants_copy_kernel = device.addressing() == Addressing::BufferAddresses;
  std::size_t next = 0;
  Clock::time_point deadline = Clock::now() + kLongestStart;
  support::Progress progress{isatty(STDERR_FILENO) != 0};
};

} // namespace

// Drivers for CPUs take seconds over a kernel, and PoCL does most of that at the launch anyway.
bool loads_eagerly(const Capabilities& device) {
  const Loading choice = settings().loading;
  return choice == Loading::Eager || (choice == Loading::Automatic && device.is_gpu);
}

void preload_kernels(Device& device) {
  const std::vector<const void*>& stubs = kernel_stubs();
  const std::size_t first = std::exchange(device.state<Preloaded>().kernels, stubs.size());
  if (first == stubs.size() || !loads_eagerly(device.capabilities())) return;
  try {
    Backlog backlog{device, {stubs.begin() + static_cast<std::ptrdiff_t>(first), stubs.end()}};
    std::ranges::stable_partition(backlog.stubs,
                                  [&](const void* stub) { return was_missed(device, stub); });
    const ResourceLock no_reset(&backlog);
    const BuildPause pause(*legacy_queue(device));
    const Unlocked unlocked(Unlocked::For::Build);
    std::vector<std::jthread> helpers;
    const std::size_t threads =
        std::min<std::size_t>(std::thread::hardware_concurrency(), backlog.stubs.size() + 1);
    while (helpers.size() + 1 < threads) helpers.emplace_back(&Backlog::work, &backlog);
    backlog.work();
  } catch (const std::exception& error) {
    trace(error.what()); // The call that came first has succeeded all the same.
  }
}

} // namespace cuport::runtime
