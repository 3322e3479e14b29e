#include "runtime_shim/kernels/variant.h"

#include "module/source.h"
#include "runtime_shim/device/ptx_text.h"
#include "runtime_shim/kernels/native_warps.h"

#include <algorithm>

namespace cuport::runtime {
namespace {

using std::to_string;

// Each quarter of a processor has 512 registers a lane, and gives them out 8 at a time.
constexpr std::size_t kQuarterRegisters = 512, kMostRegisters = 255;

std::size_t registers_for(std::size_t threads, std::size_t blocks) {
  const std::size_t warps_in_quarter = ((threads + 31) / 32 * blocks + 3) / 4;
  return std::clamp<std::size_t>(kQuarterRegisters / warps_in_quarter / 8 * 8, 24, kMostRegisters);
}

// The limit to give the compiler, or 0. It feels free to use all of one, so there is none unasked.
std::size_t register_limit(const Variant& variant, const module::Kernel& kernel,
                           const module::BuildSettings& settings, const Capabilities& device) {
  std::size_t limit = settings.max_registers ? settings.max_registers : kMostRegisters;
  if (kernel.max_threads_per_block)
    limit = kernel.min_blocks_per_processor ? registers_within_bounds(kernel) : kMostRegisters;
  if (variant.register_limit) limit = std::min<std::size_t>(limit, variant.register_limit);
  if (!device.quirks.register_options || limit >= kMostRegisters) return 0;
  const std::size_t threads = count_of(variant.block);
  return threads ? std::min(limit, registers_for(threads, 1)) : limit;
}

std::string text_of(const Shape& shape) {
  return to_string(shape[0]) + 'x' + to_string(shape[1]) + 'x' + to_string(shape[2]);
}

// From gfx90a on, a lone wavefront may take 512 registers, and for small groups the compiler takes
// them just to load early. Two wavefronts have 256 each, more than a kernel gets under CUDA.
unsigned least_waves(const module::Kernel& kernel, const Capabilities& device) {
  const std::string& processor = device.amd_processor;
  const bool has_large_file =
      processor == "gfx90a" || processor.starts_with("gfx94") || processor.starts_with("gfx95");
  return has_large_file && !kernel.max_threads_per_block ? 2 : 0;
}

std::string with_nvidia_math(const std::string& source) {
  static constexpr const char* kMath =
#include "runtime_shim/opencl/nvidia_math.inc"
      ;
  constexpr std::array kCalls{"sin(", "cos(", "pow(", "atan(", "atan2(", "erfc(", "hypot("};
  const auto is_made = [&](const char* call) { return source.find(call) != std::string::npos; };
  return std::ranges::any_of(kCalls, is_made) ? kMath + source : source;
}

} // namespace

unsigned registers_within_bounds(const module::Kernel& kernel) {
  if (!kernel.max_threads_per_block) return kMostRegisters;
  return registers_for(kernel.max_threads_per_block, std::max(kernel.min_blocks_per_processor, 1U));
}

std::size_t blocks_by_registers(std::size_t registers, std::size_t threads) {
  return kQuarterRegisters / ((registers + 7) / 8 * 8) * 4 / ((threads + 31) / 32);
}

unsigned tighter_register_limit(std::size_t registers, std::size_t threads) {
  constexpr std::size_t kFewThreads = 384;
  if (registers == 0) return 0;
  const std::size_t blocks = blocks_by_registers(registers, threads);
  if (blocks == 0 || blocks * threads > kFewThreads) return 0;
  const std::size_t limit = registers_for(threads, blocks + 1);
  // A deeper cut would only spill.
  return limit < registers && 10 * limit >= 7 * registers ? static_cast<unsigned>(limit) : 0;
}

Shape group_of(const Variant& variant, const Shape& block) {
  if (variant.spreads_warps) return {2 * block[0], block[1], block[2]};
  return variant.form->flat ? Shape{count_of(block), 1, 1} : block;
}

std::string source_of(const Variant& variant, const module::Kernel& kernel,
                      const module::BuildSettings& settings, const Capabilities& device) {
  const module::Form& form = *variant.form;
  module::BuildParameters build{.restricted = variant.specialization.restricted,
                                .aligned = variant.specialization.aligned,
                                .constants = variant.specialization.constants,
                                .as_numbers = variant.unchecked,
                                .as_distances = variant.rebased,
                                .static_dynamic_bytes = variant.static_dynamic_bytes,
                                .is_for_nvidia = device.nvidia_architecture != 0,
                                .bank = variant.bank,
                                .leaves_bank = !kernel.broadcasts_constants};
  // PoCL forgets the alignment of an argument when it calls a kernel that it has not inlined.
  build.packs_values = device.quirks.vendor == Vendor::Pocl;
  // Beside a required size, NVIDIA's driver ignores a limit on registers.
  if (count_of(variant.block) && !register_limit(variant, kernel, settings, device))
    build.required_group = group_of(variant, variant.block);
  if (variant.specialization.fixes_block) build.constant_group = group_of(variant, variant.block);
  build.least_waves = least_waves(kernel, device);
  build.spreads_warps = variant.spreads_warps;
  if (variant.spreads_warps) build.constant_group = variant.block;
  if (count_of(variant.specialization.grid)) build.group_counts = variant.specialization.grid;
  if (form.target == module::Target::SubGroups)
    build.sub_group_attribute = sub_group_attribute(device);
  const std::string source = module::whole_source(kernel.entry, form, build);
  return device.nvidia_architecture != 0 ? with_nvidia_math(source) : source;
}

std::string options_of(const Variant& variant, const module::Kernel& kernel,
                       const module::BuildSettings& settings, const Capabilities& device) {
  std::string options;
  if (settings.precise_divide_sqrt && device.precise_divide_sqrt)
    options += " -cl-fp32-correctly-rounded-divide-sqrt";
  if (settings.fast_divide && device.nvidia_architecture != 0)
    options.append(" ").append(kFastDivideOption);
  const bool spares_doubles =
      device.quirks.vendor == Vendor::Nvidia || device.quirks.vendor == Vendor::Amd;
  if (settings.flush_denormals && (spares_doubles || !variant.form->flushes_floats))
    options += " -cl-denorms-are-zero";
  if (variant.form->needs_block_size || variant.form->flat)
    for (std::size_t axis = 0; axis < 3; ++axis)
      options.append(" -DCUPORT_BLOCK_").append(1, "XYZ"[axis]) +=
          '=' + to_string(variant.block[axis]);
  if (variant.form->reads_clock && device.quirks.vendor == Vendor::Amd)
    options += " -DCUPORT_MEGAHERTZ=" + to_string(device.clock_mhz);
  if (variant.in_coarse_memory) options += " -DCUPORT_COARSE_MEMORY";
  if (variant.stack_bytes) options += " -DCUPORT_STACK_BYTES=" + to_string(variant.stack_bytes);
  if (is_watched(kernel, device)) options += " -DCUPORT_WATCHED";
  if (const std::size_t limit = register_limit(variant, kernel, settings, device))
    options += " -cl-nv-maxrregcount=" + to_string(limit);
  return options;
}

std::string describe(const Variant& variant) {
  const module::Form& form = *variant.form;
  std::string text(module::name_of(form.target));
  text.append(" form, ").append(module::name_of(form.lowering));
  if (!form.reason.empty()) text += " (" + form.reason + ')';
  if (count_of(variant.block)) text += ", blocks of " + text_of(variant.block);
  if (variant.spreads_warps) text += ", a wavefront for each warp";
  if (variant.static_dynamic_bytes)
    text += ", " + to_string(variant.static_dynamic_bytes) + " bytes of dynamic shared memory";
  if (!variant.bank.empty()) text += ", variables in the constant bank";
  if (variant.stack_bytes) text += ", a stack of " + to_string(variant.stack_bytes) + " bytes";
  if (variant.register_limit)
    text += ", at most " + to_string(variant.register_limit) + " registers";
  for (const std::uint32_t index : variant.unchecked)
    text += ", " + form.parameters[index].name + " null or outside device memory";
  const Specialization& specialization = variant.specialization;
  if (specialization != Specialization()) text += ", specialised";
  for (const std::uint32_t index : specialization.restricted)
    text += ", restrict " + form.parameters[index].name;
  for (const std::uint32_t index : specialization.aligned)
    text += ", aligned " + form.parameters[index].name;
  if (count_of(specialization.grid)) text += ", a grid of " + text_of(specialization.grid);
  for (const auto& [index, bits] : specialization.constants)
    text += ", " + form.parameters[index].name + " = " + to_string(bits);
  return text;
}

} // namespace cuport::runtime
