#include "runtime_shim/kernels/preload.h"

#include "runtime_shim/base/lock.h"
#include "runtime_shim/base/settings.h"
#include "runtime_shim/kernels/device_services.h"
#include "runtime_shim/kernels/loaded_kernel.h"
#include "runtime_shim/kernels/native_warps.h"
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

// What the kernel cannot be launched with counts as unknown, since its build would rule a form out.
void build_for(LoadedKernel& kernel, const module::ForeseenLaunch& launch) {
  Device& device = kernel.device();
  const bool knows_block = launch.x != 0 && launch.x <= kLargestBlock[0] &&
                           launch.y <= kLargestBlock[1] && launch.z <= kLargestBlock[2] &&
                           std::size_t{launch.x} * launch.y * launch.z - 1 < kernel.max_threads();
  const Shape block = knows_block ? Shape{launch.x, launch.y, launch.z} : Shape{1, 1, 1};
  const bool fits = kernel.kernel().static_shared_bytes + launch.dynamic_shared <=
                    device.capabilities().static_local_bytes;
  // A form that fails to build leaves the list, and so must not be taken from the list itself.
  for (const module::Form* form : std::vector(kernel.forms())) {
    if (knows_block && placement_of(device, *form, block) == WarpPlacement::Impossible) continue;
    if (form->needs_block_size && !knows_block) return;
    const Variant variant = kernel.plain_variant(*form, block, fits ? launch.dynamic_shared : 0);
    Variant with_bank = variant;
    with_bank.bank = kernel.bank_sizes(*form);
    kernel.build(with_bank);
    // Only a launch tells whether its textures are images.
    if (kernel.build(variant).kernel && !takes(*form, module::ParameterKind::Image)) return;
  }
}

void build_likely_variants(LoadedKernel& kernel) {
  for (const module::ForeseenLaunch& launch : kernel.kernel().launches) build_for(kernel, launch);
  if (kernel.kernel().launches.empty()) build_for(kernel, {});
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
      private_storage_of(kernel.device(), definition_of(kernel.unit(), parameter.index));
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
    while (next < count && Clock::now() < deadline) {
      progress.show("cuport: building kernel " + std::to_string(next + 1) + " of " +
                    std::to_string(count));
      tracing_failure([&] { build(next++); });
    }
  }

  std::size_t count;
  const std::function<void(std::size_t)>& build;
  std::size_t next = 0;
  Clock::time_point deadline = settings().loading == Loading::Eager ? Clock::time_point::max()
                                                                    : Clock::now() + kLongestStart;
  support::Progress progress{isatty(STDERR_FILENO) != 0};
};

} // namespace

// Drivers for CPUs take seconds over a kernel, and PoCL does most of that at the launch anyway.
bool loads_eagerly(const Capabilities& device) {
  const Loading choice = settings().loading;
  return choice == Loading::Eager || (choice == Loading::Automatic && device.is_gpu);
}

void build_at_start(Device& device, std::size_t count,
                    const std::function<void(std::size_t)>& build) {
  if (count == 0) return;
  Backlog backlog{count, build};
  const ResourceLock no_reset(&backlog);
  const BuildPause pause(*legacy_queue(device));
  const Unlocked unlocked(Unlocked::For::Build);
  std::vector<std::jthread> helpers;
  const std::size_t threads = std::min<std::size_t>(std::thread::hardware_concurrency(), count);
  while (helpers.size() + 1 < threads) helpers.emplace_back(&Backlog::work, &backlog);
  backlog.work();
}

void preload_for_shared_limit(LoadedKernel& kernel) {
  const Capabilities& device = kernel.device().capabilities();
  const std::size_t bytes = kernel.kernel().static_shared_bytes + kernel.max_dynamic_shared;
  // A program that asks for all there is says nothing about its launches.
  if (!device.quirks.large_static_local || !loads_eagerly(device) || bytes <= device.local_bytes ||
      bytes >= device.static_local_bytes || kernel.has_large_shared_variant())
    return;
  const BuildPause pause(*legacy_queue(kernel.device()));
  const std::vector<module::ForeseenLaunch>& launches = kernel.kernel().launches;
  module::ForeseenLaunch launch = launches.empty() ? module::ForeseenLaunch() : launches.front();
  launch.dynamic_shared = kernel.max_dynamic_shared;
  tracing_failure([&] { build_for(kernel, launch); });
}

void preload_kernels(Device& device) {
  const std::vector<const void*>& all = kernel_stubs();
  const std::size_t first = std::exchange(device.state<Preloaded>().kernels, all.size());
  if (first == all.size() || !loads_eagerly(device.capabilities())) return;
  // The call that came first has succeeded, whatever fails here.
  tracing_failure([&] {
    std::vector<const void*> stubs(all.begin() + static_cast<std::ptrdiff_t>(first), all.end());
    std::ranges::stable_partition(stubs,
                                  [&](const void* stub) { return was_missed(device, stub); });
    const std::size_t copy_kernels = device.addressing() == Addressing::BufferAddresses;
    build_at_start(device, copy_kernels + stubs.size(), [&](std::size_t i) {
      if (i < copy_kernels) return prepare_copy_kernel(device);
      LoadedKernel& kernel = load_kernel(device, stubs[i - copy_kernels]);
      build_likely_variants(kernel);
      build_known_variants(kernel);
      make_variables(kernel);
    });
  });
}

} // namespace cuport::runtime
