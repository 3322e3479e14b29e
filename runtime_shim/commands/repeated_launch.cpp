#include "runtime_shim/commands/repeated_launch.h"

#include "runtime_shim/base/settings.h"
#include "runtime_shim/commands/lone_launch.h"
#include "runtime_shim/kernels/arguments.h"
#include "runtime_shim/opencl/observer.h"
#include "runtime_shim/queue/enqueue.h"
#include "runtime_shim/queue/open_devices.h"
#include "runtime_shim/textures/pitched_images.h"

#include <cstring>

namespace cuport::runtime {
namespace {

using module::Parameter;
using module::ParameterKind;

// Whether the driver takes any pointer as it is, and needs to hear nothing else about a launch.
bool has_plain_launches(const Device& device) {
  const Quirks& quirks = device.capabilities().quirks;
  return device.address_probe().takes_numbers ||
         (device.addressing() == Addressing::Svm && quirks.vendor == Vendor::Intel);
}

bool needs_only_arguments(const module::Kernel& kernel, const module::Form& form) {
  const auto is_plain = [](const Parameter& parameter) {
    return parameter.kind <= ParameterKind::DynamicShared;
  };
  return !kernel.loads_pointers && !kernel.wait_line && !kernel.notes_waits && !kernel.recurses &&
         std::ranges::all_of(form.parameters, is_plain);
}

bool suits_shape(const LoadedKernel& kernel, const LaunchShape& shape) {
  const LoadedKernel::Repeatable& last = kernel.repeatable;
  const Variant& variant = last.built->variant;
  const bool suits_block = variant.block[0] ? variant.block == shape.block
                                            : count_of(shape.block) < kernel.declare_blocks_from;
  return suits_block && shape.dynamic_shared == last.dynamic_shared &&
         (kernel.promised_registers == 0 ||
          last.built->registers.count <= kernel.promised_registers) &&
         !kernel.register_limited_variant(*last.built, shape);
}

// Something else has to see each launch.
bool is_followed(Device& device) {
  return any_migrates() || has_several_devices_open() || device.state<LoneLaunches>().is_open() ||
         !device.state<texture::PitchedImages>().is_empty();
}

bool specializes_alike(LoadedKernel& kernel, const LaunchShape& shape, void* const* arguments) {
  LoadedKernel::Repeatable& last = kernel.repeatable;
  const module::Form& form = *last.built->variant.form;
  if (kernel.settled.chosen != last.built ||
      kernel.settled.grid_class != Trial::class_of(count_of(shape.grid)))
    return false;
  // The plain build suits any arguments, so it is enough to notice new ones now and then.
  constexpr unsigned kRepeatsForOneLook = 32;
  if (last.built == kernel.settled.plain && last.repeats++ % kRepeatsForOneLook != 0) return true;

  bool has_same_pointers = !last.facts.empty() && last.removals == count_removals();
  last.facts.resize(form.parameters.size());
  last.removals = count_removals();
  for (std::size_t index = 0; index < kernel.argument_sizes.size(); ++index) {
    auto& [bits, allocation] = last.facts[index];
    const std::uint64_t before = bits;
    std::memcpy(&bits, arguments[index], std::min(kernel.argument_sizes[index], sizeof bits));
    if (form.parameters[index].kind != ParameterKind::Pointer ||
        (has_same_pointers && bits == before && allocation))
      continue;
    allocation = find_place(reinterpret_cast<const void*>(bits)).allocation.get();
    has_same_pointers = false;
  }
  const Specializer& specializer = kernel.specializers[&form];
  const bool is_alike = has_same_pointers
                            ? specializer.would_repeat_numbers(last.facts, shape.grid, shape.block)
                            : specializer.would_repeat(last.facts, shape.grid, shape.block);
  if (!is_alike) last = {};
  return is_alike;
}

bool pass_arguments(const LoadedKernel& kernel, void* const* arguments) {
  BuiltVariant& built = *kernel.repeatable.built;
  const bool takes_numbers = kernel.device().address_probe().takes_numbers;
  for (cl_uint index = 0; index < kernel.argument_sizes.size(); ++index) {
    cl_int status = CL_SUCCESS;
    if (takes_numbers || built.variant.form->parameters[index].kind == ParameterKind::Value) {
      status = built.arguments.set(built.kernel.get(), index, kernel.argument_sizes[index],
                                   arguments[index]);
    } else {
      void* pointer = nullptr;
      std::memcpy(static_cast<void*>(&pointer), arguments[index], sizeof pointer);
      status = clSetKernelArgSVMPointer(built.kernel.get(), index, pointer);
    }
    if (status != CL_SUCCESS) return false;
  }
  return true;
}

} // namespace

void allow_repeats(LoadedKernel& kernel, BuiltVariant& built, std::size_t dynamic_shared) {
  const Variant& variant = built.variant;
  if (!observer && has_plain_launches(kernel.device()) && variant.form == kernel.forms().front() &&
      variant.register_limit == 0 && needs_only_arguments(kernel.kernel(), *variant.form))
    kernel.repeatable = {&built, dynamic_shared};
}

bool repeat_launch(LoadedKernel& kernel, const LaunchShape& shape, void* const* arguments,
                   Queue& queue) {
  const BuiltVariant* const built = kernel.repeatable.built;
  const std::size_t count = kernel.argument_sizes.size();
  if (!built || !suits_shape(kernel, shape) || is_followed(kernel.device()) ||
      (count != 0 && (!arguments || std::count(arguments, arguments + count, nullptr) != 0)) ||
      (settings().specialize && !specializes_alike(kernel, shape, arguments)) ||
      !pass_arguments(kernel, arguments))
    return false;
  const Shape group = group_of(built->variant, shape.block);
  const Shape items{shape.grid[0] * group[0], shape.grid[1] * group[1], shape.grid[2] * group[2]};
  Submission submission(queue);
  submission.has_only_kernels();
  return enqueue_kernel(queue.handle(), built->kernel.get(), items, group.data()) == CL_SUCCESS;
}

} // namespace cuport::runtime
