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
  std::size_t most = SIZE_MAX; // Of the next ones, if compiling early has used the time up.
};

// Builds a variant, or does a part of that. False if it has failed.
using Builder = std::function<bool(const Variant&)>;

Builder whole_builds(LoadedKernel& kernel) {
  return [&](const Variant& variant) { return static_cast<bool>(kernel.build(variant).kernel); };
}

// What the kernel cannot be launched with counts as unknown, since its build would rule a form out.
void build_for(LoadedKernel& kernel, const module::ForeseenLaunch& launch, const Builder& build) {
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
    build(with_bank);
    // Only a launch tells whether its textures are images.
    if (build(variant) && !takes(*form, module::ParameterKind::Image)) return;
  }
}

void build_known_variants(LoadedKernel& kernel, const Builder& build) {
  std::vector<Variant> wanted; // A launch may change the history during a build.
  for (const KnownVariant& known : kernel.history().variants())
    if (known.is_worth_building() && std::ranges::count(kernel.forms(), known.variant.form) != 0 &&
        (known.variant.unchecked.empty() || !kernel.device().address_probe().takes_numbers) &&
        (settings().specialize || known.variant.specialization == Specialization()))
      wanted.push_back(known.variant);
  for (const Variant& variant : wanted) build(variant);
}

void build_likely_variants(LoadedKernel& kernel, const Builder& build) {
  for (module::ForeseenLaunch launch : kernel.kernel().launches) {
    build_for(kernel, launch, build);
    if (launch.dynamic_shared != 0 || !kernel.device().capabilities().quirks.large_static_local)
      continue;
    // A size that is found at run time is often all that the device's properties allow.
    launch.dynamic_shared = kernel.max_dynamic_shared;
    build_for(kernel, launch, build);
  }
  if (kernel.kernel().launches.empty()) build_for(kernel, {}, build);
  build_known_variants(kernel, build);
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

std::vector<const void*> in_order_of_need(Device& device, std::size_t first) {
  const std::vector<const void*>& all = kernel_stubs();
  std::vector<const void*> stubs(all.begin() + static_cast<std::ptrdiff_t>(first), all.end());
  std::ranges::stable_partition(stubs, [&](const void* stub) { return was_missed(device, stub); });
  return stubs;
}

// Threads share it under the lock.
struct Backlog {
  // Gives the lock up.
  void work_on_all_processors(const Capabilities& device) {
    const ResourceLock no_reset(this);
    const Unlocked unlocked(Unlocked::For::Build);
    std::vector<std::jthread> helpers;
    // NVIDIA's compiler takes one program at a time, so more would only wait past the deadline.
    const std::size_t useful = device.quirks.vendor == Vendor::Nvidia ? 4 : SIZE_MAX;
    const std::size_t threads =
        std::min({std::size_t{std::thread::hardware_concurrency()}, useful, count});
    while (helpers.size() + 1 < threads) helpers.emplace_back(&Backlog::work, this);
    work();
  }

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
  const BuildPause pause(*legacy_queue(device));
  Backlog{count, build}.work_on_all_processors(device.capabilities());
}

void compile_kernels_early(Device& device) {
  if (!loads_eagerly(device.capabilities())) return;
  const std::vector<const void*> stubs = in_order_of_need(device, 0);
  const std::function<void(std::size_t)> compile = [&](std::size_t i) {
    if (i == 0) return compile_copy_kernel(device.capabilities());
    LoadedKernel& kernel = load_kernel(device, stubs[i - 1]);
    std::vector<Variant> done;
    build_likely_variants(kernel, [&](const Variant& variant) {
      if (std::ranges::count(done, variant) == 0) kernel.compile_early(done.emplace_back(variant));
      return true;
    });
  };
  Backlog backlog{1 + stubs.size(), compile};
  backlog.work_on_all_processors(device.capabilities());
  if (backlog.next < backlog.count) device.state<Preloaded>().most = backlog.next - 1;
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
  tracing_failure([&] { build_for(kernel, launch, whole_builds(kernel)); });
}

std::vector<const void*> preload_kernels(Device& device) {
  const std::size_t count = kernel_stubs().size();
  const std::size_t first = std::exchange(device.state<Preloaded>().kernels, count);
  std::vector<const void*> stubs;
  if (first == count || !loads_eagerly(device.capabilities())) return stubs;
  // The call that came first has succeeded, whatever fails here.
  tracing_failure([&] {
    stubs = in_order_of_need(device, first);
    stubs.resize(std::min(stubs.size(), std::exchange(device.state<Preloaded>().most, SIZE_MAX)));
    const std::size_t copy_kernels = device.addressing() == Addressing::BufferAddresses;
    build_at_start(device, copy_kernels + stubs.size(), [&](std::size_t i) {
      if (i < copy_kernels) return prepare_copy_kernel(device);
      LoadedKernel& kernel = load_kernel(device, stubs[i - copy_kernels]);
      build_likely_variants(kernel, whole_builds(kernel));
      make_variables(kernel);
    });
  });
  return stubs;
}

} // namespace cuport::runtime
