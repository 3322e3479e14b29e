#include "runtime_shim/kernels/loaded_kernel.h"

#include "runtime_shim/base/lock.h"
#include "runtime_shim/base/settings.h"
#include "runtime_shim/device/device_limits.h"
#include "runtime_shim/device/program.h"
#include "runtime_shim/kernels/device_services.h"
#include "runtime_shim/kernels/edited_kernels.h"
#include "runtime_shim/kernels/native_warps.h"
#include "runtime_shim/queue/drain.h"
#include "runtime_shim/queue/enqueue.h"
#include "runtime_shim/queue/open_devices.h"

#include <cuport/device_services.h>

#include <algorithm>
#include <chrono>
#include <numeric>
#include <unordered_map>

namespace cuport::runtime {
namespace {

using module::ParameterKind;

struct LoadedKernels {
  std::unordered_map<const module::Kernel*, LoadedKernel> all;
};

void save_histories() noexcept {
  const Lock lock;
  for (Device* device : open_devices())
    for (auto& [kernel, loaded] : device->state<LoadedKernels>().all) loaded.save_history();
}

std::uint64_t bytes_used(cl_kernel kernel, const Device& device, cl_kernel_work_group_info what) {
  cl_ulong bytes = 0;
  clGetKernelWorkGroupInfo(kernel, device.capabilities().id, what, sizeof bytes, &bytes, nullptr);
  return bytes;
}

// Our frames hold variables that nvcc would keep in registers, so they get more room.
std::size_t larger_stack(Device& device) {
  constexpr std::size_t kFactor = 4, kLargestLimit = 64 << 10;
  const std::size_t limit = device.state<Limits>().values[cudaLimitStackSize];
  const std::size_t bytes = kFactor * std::min(limit, kLargestLimit);
  return bytes > module::kDefaultStackBytes ? bytes : 0;
}

std::string lack_of_doubles(const LoadedKernel& kernel) {
  return kernel.title() + " needs double precision, which " + kernel.device().capabilities().name +
         " lacks. Literals such as 0.1 and some library functions use it too; write "
         "0.1f, or choose another device with CUPORT_DEVICE";
}

// Where the size cannot be required, the compiler may choose another for each kernel.
void require_sub_group_size(Device& device, cl_kernel kernel, const Shape& group) {
  if (!device.capabilities().sub_group_sizes.empty()) return;
  std::size_t size = 0;
  clGetKernelSubGroupInfo(kernel, device.capabilities().id,
                          CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, sizeof group, group.data(),
                          sizeof size, &size, nullptr);
  if (size != sub_group_size(device))
    throw Error(cudaErrorNoKernelImageForDevice, "the driver chose sub-groups of another size");
}

bool distrusts_matrix_units(Device& device, const module::Form& form) {
  return form.target == module::Target::Amd && form.matrix_architecture != 0 &&
         !matrix_units_agree(device);
}

NumberParameters number_parameters(const Device& device, const module::Kernel& kernel,
                                   const Variant& variant) {
  NumberParameters numbers{kernel.entry};
  std::uint32_t position = 0;
  for (const module::Parameter& parameter : variant.form->parameters) {
    if (is_number(device, parameter)) numbers.positions.push_back(position);
    if (parameter.kind != ParameterKind::DynamicShared || !variant.static_dynamic_bytes) ++position;
  }
  return numbers;
}

bool has_matrix_units(const Capabilities& device, const module::Form& form, bool fills_waves) {
  if (form.target == module::Target::Nvidia)
    return device.nvidia_architecture >= form.matrix_architecture;
  // MFMA needs two warps in a wavefront.
  if (!fills_waves && device.amd_processor.starts_with("gfx9")) return false;
  return std::ranges::any_of(form.matrix_processors, [&](const std::string& start) {
    return device.amd_processor.starts_with(start);
  });
}

} // namespace

LoadedKernel::LoadedKernel(Device& device, const KernelName& name) : device_(device), name_(name) {
  if (kernel().error.starts_with(kRefusedEdit))
    throw Error(cudaErrorNoKernelImageForDevice, kernel().error);
  if (kernel().forms.empty() && !device.capabilities().quirks.runs_cuda)
    throw Error(cudaErrorNoKernelImageForDevice,
                title() + " was not translated:\n" + kernel().error);
  if (kernel().needs_doubles && !device.capabilities().doubles)
    throw Error(cudaErrorNoKernelImageForDevice, lack_of_doubles(*this));
  if (!kernel().forms.empty())
    for (const module::Parameter& parameter : kernel().forms.front().parameters)
      if (parameter.kind <= ParameterKind::Pointer)
        argument_sizes.push_back(passed_bytes(parameter));
  grid_barrier = service_variable(name, CUPORT_GRID_BARRIER_SYMBOL);
  launches_kernels = service_variable(name, CUPORT_LAUNCH_LIST_SYMBOL).has_value();
  const std::size_t limit = default_shared_limit(device.capabilities());
  max_dynamic_shared = limit - std::min<std::size_t>(kernel().static_shared_bytes, limit);
}

std::string LoadedKernel::title() const {
  return "kernel '" + kernel().source_name + "' (" + kernel().file + ':' +
         std::to_string(kernel().line) + ')';
}

const std::vector<const module::Form*>& LoadedKernel::forms() {
  if (!forms_.empty()) return forms_;
  std::vector<const module::Form*> suited;
  for (const module::Form& form : kernel().forms) {
    // Intel's runtime would take minutes to vectorise the shuffles of a large product.
    if (form.target == module::Target::SubGroups && form.matrix_architecture != 0 &&
        device_.capabilities().is_cpu)
      continue;
    const bool needs_images = takes(form, ParameterKind::Image);
    if ((!needs_images || device_.capabilities().images) && suits(device_, form.target))
      suited.push_back(&form);
  }
  // The check builds too, which it may not do later, under the lock of this kernel's own build.
  for (const module::Form* form : suited) distrusts_matrix_units(device_, *form);
  if (forms_.empty()) forms_ = std::move(suited); // Another thread may have been first.
  if (forms_.empty())
    throw Error(cudaErrorNoKernelImageForDevice,
                title() + " has no form for this device" +
                    (kernel().error.empty() ? "" : ":\n" + kernel().error));
  return forms_;
}

Variant LoadedKernel::plain_variant(const module::Form& form, const Shape& block,
                                    std::size_t dynamic_shared) const {
  const Capabilities& capabilities = device_.capabilities();
  const std::size_t undeclared = capabilities.quirks.declare_groups_above;
  Variant variant{&form};
  if (kernel().recurses) variant.stack_bytes = larger_stack(device_);
  variant.spreads_warps = placement_of(device_, form, block) == WarpPlacement::Spread;
  variant.in_coarse_memory = form.adds_reals && capabilities.quirks.vendor == Vendor::Amd;
  if (form.needs_block_size || form.flat || variant.spreads_warps ||
      count_of(block) >= declare_blocks_from || (undeclared && count_of(block) > undeclared))
    variant.block = block;

  if (!capabilities.quirks.large_static_local || !takes(form, ParameterKind::DynamicShared))
    return variant;
  // The form may declare more than the source does, which only a build can tell.
  std::uint64_t declared = kernel().static_shared_bytes;
  for (const BuiltVariant& built : variants_)
    if (built.variant.form == &form && built.variant.block == variant.block &&
        !built.variant.static_dynamic_bytes)
      declared = std::max(declared, built.local_bytes);
  if (declared + dynamic_shared + kDriversLocalBytes > capabilities.local_bytes)
    variant.static_dynamic_bytes = std::max<std::size_t>((dynamic_shared + 15) / 16 * 16, 16);
  return variant;
}

std::vector<std::uint32_t> LoadedKernel::bank_sizes(const module::Form& form) const {
  std::vector<std::uint32_t> sizes;
  if (!kernel().broadcasts_constants || device_.capabilities().nvidia_architecture == 0 ||
      device_.addressing() == Addressing::Buffers)
    return sizes;
  for (const module::Parameter& parameter : form.parameters)
    if (parameter.kind == ParameterKind::ConstantVariable)
      sizes.push_back(definition_of(unit(), parameter.index).variable->size);
  // The kernel's tables and the driver's own need room too.
  constexpr std::size_t kMostBytes = 63 << 10;
  if (std::reduce(sizes.begin(), sizes.end(), std::size_t{0}) > kMostBytes) sizes.clear();
  return sizes;
}

std::optional<Variant> LoadedKernel::register_limited_variant(const BuiltVariant& built,
                                                              const LaunchShape& shape) const {
  const std::size_t threads = count_of(shape.block);
  const unsigned limit = tighter_register_limit(built.registers.count, threads);
  if (!limit || kernel().min_blocks_per_processor || unit().module().settings.max_registers)
    return std::nullopt;
  const std::size_t blocks = blocks_by_registers(built.registers.count, threads) + 1;
  const Capabilities& device = device_.capabilities();
  if (count_of(shape.grid) <= (blocks - 1) * device.compute_units ||
      blocks * (kernel().static_shared_bytes + shape.dynamic_shared) > device.static_local_bytes)
    return std::nullopt;
  Variant variant = built.variant;
  variant.register_limit = limit;
  return variant;
}

BuiltVariant* LoadedKernel::find(const Variant& variant) {
  const auto found = std::ranges::find(variants_, variant, &BuiltVariant::variant);
  return found == variants_.end() ? nullptr : &*found;
}

const BuiltVariant* LoadedKernel::first_built() const {
  for (const BuiltVariant& built : variants_)
    if (built.kernel) return &built;
  return nullptr;
}

BuiltVariant& LoadedKernel::build(const Variant& variant) {
  const ResourceLock lock(this);
  if (BuiltVariant* found = find(variant)) return *found;
  BuiltVariant built{variant};
  try {
    compile(built);
  } catch (const Error& error) {
    if (error.code() == cudaErrorMemoryAllocation) throw;
    built.kernel = {};
    built.failure = title() + " did not build (" + describe(variant) + "): " + error.what();
    trace(built.failure);
    if (!device_.capabilities().doubles && built.failure.find("cl_khr_fp64") != std::string::npos)
      built.failure = lack_of_doubles(*this);
    const bool is_plain = variant.specialization == Specialization() && !variant.register_limit &&
                          variant.bank.empty();
    if (is_plain && variant.form != forms_.back()) std::erase(forms_, variant.form);
  }
  return variants_.emplace_back(std::move(built));
}

std::string LoadedKernel::source_for(const Variant& variant) const {
  return source_of(variant, kernel(), unit().module().settings, device_.capabilities());
}

std::string LoadedKernel::options_for(const Variant& variant) const {
  const Capabilities& capabilities = device_.capabilities();
  std::string options = options_of(variant, kernel(), unit().module().settings, capabilities);
  if (variant.form->target == module::Target::SubGroups)
    options += ' ' + sub_group_options(capabilities, sub_group_size(device_));
  if (distrusts_matrix_units(device_, *variant.form)) options += " -DCUPORT_NO_MATRIX_UNITS";
  return options;
}

void LoadedKernel::compile_early(const Variant& variant) const {
  runtime::compile_early(device_.capabilities(), source_for(variant), options_for(variant),
                         number_parameters(device_, kernel(), variant));
}

void LoadedKernel::compile(BuiltVariant& built) {
  const auto start = std::chrono::steady_clock::now();
  const Variant& variant = built.variant;
  const bool uses_sub_groups = variant.form->target == module::Target::SubGroups;
  const auto build_as = [&](const Variant& chosen) {
    return build_program(device_, source_for(chosen), options_for(chosen),
                         number_parameters(device_, kernel(), chosen));
  };
  BuiltProgram program = build_as(variant);
  if (program.registers.count > registers_within_bounds(kernel())) {
    Variant bounded = variant;
    bounded.register_limit = registers_within_bounds(kernel());
    program = build_as(bounded);
  }
  built.program = program.program;
  built.registers = program.registers;
  built.kernel = make_kernel(built.program, kernel().entry.c_str());
  built.local_bytes = bytes_used(built.kernel.get(), device_, CL_KERNEL_LOCAL_MEM_SIZE);
  built.private_bytes = bytes_used(built.kernel.get(), device_, CL_KERNEL_PRIVATE_MEM_SIZE);
  if (uses_sub_groups && count_of(variant.block))
    require_sub_group_size(device_, built.kernel.get(), group_of(variant, variant.block));

  const auto took = std::chrono::duration_cast<std::chrono::milliseconds>(
      std::chrono::steady_clock::now() - start);
  std::string text = title() + ": " + describe(variant);
  if (const auto [count, spilled_bytes] = built.registers; count != 0)
    text += "; " + std::to_string(count) + " registers, " + std::to_string(spilled_bytes) +
            " bytes spilled";
  trace(text + (program.from_cache ? "; loaded in " : "; built in ") +
        std::to_string(took.count()) + " ms");
}

std::size_t LoadedKernel::specialized_count() const {
  return std::ranges::count_if(variants_, [](const BuiltVariant& built) {
    return built.variant.specialization != Specialization() && !built.variant.register_limit;
  });
}

bool LoadedKernel::has_large_shared_variant() const {
  const std::size_t usual = default_shared_limit(device_.capabilities());
  return std::ranges::any_of(variants_, [&](const BuiltVariant& built) {
    return kernel().static_shared_bytes + built.variant.static_dynamic_bytes >= usual + 16;
  });
}

History& LoadedKernel::history() {
  if (history_) return *history_;
  call_at_exit<save_histories>();
  return history_.emplace(device_, kernel());
}

void LoadedKernel::save_history() {
  if (history_) history_->save();
}

std::size_t LoadedKernel::max_threads() const {
  const std::size_t limit = device_.capabilities().max_group_size;
  const std::size_t bound = kernel().max_threads_per_block;
  return bound ? std::min(bound, limit) : limit;
}

bool LoadedKernel::uses_heap() const {
  return service_variable(name_, CUPORT_HEAP_SYMBOL).has_value();
}

void check_shape(const LoadedKernel& kernel, const LaunchShape& shape) {
  for (std::size_t axis = 0; axis < 3; ++axis)
    require(shape.grid[axis] - 1 < kLargestGrid[axis] &&
                shape.block[axis] - 1 < kLargestBlock[axis],
            cudaErrorInvalidConfiguration);
  const std::size_t threads = count_of(shape.block);
  require(threads <= kLargestBlock[0], cudaErrorInvalidConfiguration);
  const std::size_t bound = kernel.kernel().max_threads_per_block;
  require(bound == 0 || threads <= bound);

  const Capabilities& device = kernel.device().capabilities();
  if (threads > device.max_group_size) {
    throw Error(cudaErrorInvalidConfiguration, kernel.title() + " was launched with blocks of " +
                                                   std::to_string(threads) + " threads, and " +
                                                   device.name + " allows " +
                                                   std::to_string(device.max_group_size));
  }
  // Beyond CUDA's default limit the program is at fault. Below it, the build tells what is lacking.
  require(shape.dynamic_shared <= kernel.max_dynamic_shared ||
          (shape.dynamic_shared <= 48 << 10 &&
           shape.dynamic_shared + kernel.kernel().static_shared_bytes > device.static_local_bytes));
}

const char* emulation_label(const LoadedKernel& kernel, const module::Form& form,
                            bool fills_waves) {
  if (form.matrix_architecture != 0 &&
      (!has_matrix_units(kernel.device().capabilities(), form, fills_waves) ||
       distrusts_matrix_units(kernel.device(), form)))
    return "emulated tensor cores";
  if (form.lowering == module::Lowering::Resumable) return "resumable kernel";
  if (form.lowering != module::Lowering::ActiveFlag) return nullptr;
  for (const module::Form& each : kernel.kernel().forms)
    if (each.lowering == module::Lowering::NativeWarps) return "emulated warp";
  return "emulated early exit";
}

LoadedKernel& load_kernel(Device& device, const void* stub) {
  const KernelName name = find_kernel(stub);
  return device.state<LoadedKernels>().all.try_emplace(name.kernel, device, name).first->second;
}

void release_builds(Device& device, const Unit& unit) {
  ResourceLock::wait_for_all();
  for (auto& [kernel, loaded] : device.state<LoadedKernels>().all)
    if (&loaded.unit() == &unit) loaded.release_builds();
}

std::size_t default_shared_limit(const Capabilities& device) {
  return std::min<std::size_t>(48 << 10, device.static_local_bytes);
}

} // namespace cuport::runtime
