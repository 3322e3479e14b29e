#include "runtime_shim/kernels/variant.h"

#include "module/source.h"
#include "runtime_shim/kernels/native_warps.h"

#include <algorithm>

namespace cuport::runtime {
namespace {

using module::Parameter;
using std::to_string;

std::string joined(const Shape& shape, const char* separator) {
  return to_string(shape[0]) + separator + to_string(shape[1]) + separator + to_string(shape[2]);
}

void add_attribute(module::Form& form, std::string_view name, const std::string& attribute) {
  if (form.attributes.find(name) == std::string::npos) form.attributes += ' ' + attribute;
}

// The parameter stays, under another name, so that arguments keep their places.
void fix_constant(module::Form& form, std::uint32_t index, std::uint64_t bits) {
  Parameter& parameter = form.parameters[index];
  form.body.insert(0, "  " + parameter.type + ' ' + parameter.name + " = " + to_string(bits) +
                          "UL;\n");
  parameter.name = "__cuport_fixed_" + to_string(index);
}

void pass_as_number(module::Form& form, std::uint32_t index) {
  Parameter& parameter = form.parameters[index];
  const std::string number = "__cuport_address_" + to_string(index);
  form.body.insert(0, "  " + parameter.type + ' ' + parameter.name + " = (" + parameter.type + ')' +
                          number + ";\n");
  parameter.type = "ulong";
  parameter.name = number;
}

void pass_as_distance(module::Form& form, std::uint32_t index) {
  const std::string distance = "__cuport_distance_" + to_string(index);
  const std::string base = "__cuport_base_" + to_string(index);
  Parameter& parameter = form.parameters[index];
  form.body.insert(0, "  " + parameter.type + ' ' + parameter.name + " = (" + parameter.type +
                          ")((__global char*)" + base + " + " + distance + ");\n");
  parameter.name = base;
  form.parameters.push_back({.name = distance, .type = "long"});
}

void specialize(module::Form& form, const Variant& variant) {
  const Specialization& wanted = variant.specialization;
  for (const std::uint32_t index : wanted.restricted)
    if (std::string& type = form.parameters[index].type; !type.ends_with(" restrict"))
      type += " restrict";
  for (const auto& [index, bits] : wanted.constants) fix_constant(form, index, bits);
  if (!wanted.fixes_block) return;
  // Not every compiler draws this conclusion from reqd_work_group_size.
  const Shape group = group_of(form, variant.block);
  form.preamble.insert(0, "#undef get_local_size\n#define get_local_size(axis) ((size_t)((axis) == "
                          "0 ? " +
                              to_string(group[0]) + " : (axis) == 1 ? " + to_string(group[1]) +
                              " : " + to_string(group[2]) + "))\n");
}

void make_shared_static(module::Form& form, std::size_t bytes) {
  const auto shared =
      std::ranges::find(form.parameters, module::ParameterKind::DynamicShared, &Parameter::kind);
  form.body.insert(0, "  __local uint4 __cuport_dynamic[" + to_string(bytes / 16) + "];\n  " +
                          shared->type + ' ' + shared->name + " = (" + shared->type +
                          ")__cuport_dynamic;\n");
  form.parameters.erase(shared);
}

// A __local parameter is only as aligned as its type. nvcc knows of 16 bytes, and merges loads.
void align_shared(module::Form& form) {
  const auto shared =
      std::ranges::find(form.parameters, module::ParameterKind::DynamicShared, &Parameter::kind);
  if (shared == form.parameters.end()) return;
  for (const std::string narrow :
       {"float", "float2", "double", "int", "int2", "uint", "uint2", "long", "ulong"}) {
    if (shared->type != "__local " + narrow + '*') continue;
    form.body.insert(0, "  " + shared->type + ' ' + shared->name + " = (" + shared->type +
                            ")__cuport_dynamic;\n");
    shared->type = "__local uint4*";
    shared->name = "__cuport_dynamic";
  }
}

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
    limit =
        registers_for(kernel.max_threads_per_block, std::max(kernel.min_blocks_per_processor, 1U));
  if (variant.register_limit) limit = std::min<std::size_t>(limit, variant.register_limit);
  if (!device.quirks.register_options || limit >= kMostRegisters) return 0;
  const std::size_t threads = count_of(variant.block);
  return threads ? std::min(limit, registers_for(threads, 1)) : limit;
}

} // namespace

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

Shape group_of(const module::Form& form, const Shape& block) {
  return form.flat ? Shape{count_of(block), 1, 1} : block;
}

std::string source_of(const Variant& variant, const module::Kernel& kernel,
                      const module::BuildSettings& settings, const Capabilities& device) {
  module::Form form = *variant.form;
  // Beside this attribute, NVIDIA's driver ignores a limit on registers.
  if (count_of(variant.block) && !register_limit(variant, kernel, settings, device)) {
    add_attribute(form, "reqd_work_group_size",
                  "__attribute__((reqd_work_group_size(" +
                      joined(group_of(form, variant.block), ", ") + ")))");
  }
  if (form.target == module::Target::SubGroups)
    add_attribute(form, "reqd_sub_group_size", sub_group_attribute(device));
  specialize(form, variant);
  for (const std::uint32_t index : variant.unchecked)
    if (std::ranges::count(variant.rebased, index) == 0) pass_as_number(form, index);
  for (const std::uint32_t index : variant.rebased) pass_as_distance(form, index);
  if (variant.static_dynamic_bytes) make_shared_static(form, variant.static_dynamic_bytes);
  if (device.nvidia_architecture) align_shared(form);
  return module::whole_source(kernel.entry, form);
}

std::string options_of(const Variant& variant, const module::Kernel& kernel,
                       const module::BuildSettings& settings, const Capabilities& device) {
  std::string options;
  if (settings.precise_divide_sqrt && device.precise_divide_sqrt)
    options += " -cl-fp32-correctly-rounded-divide-sqrt";
  const bool spares_doubles =
      device.quirks.vendor == Vendor::Nvidia || device.quirks.vendor == Vendor::Amd;
  if (settings.flush_denormals && (spares_doubles || !variant.form->flushes_floats))
    options += " -cl-denorms-are-zero";
  if (variant.form->needs_block_size || variant.form->flat)
    for (std::size_t axis = 0; axis < 3; ++axis)
      options.append(" -DCUPORT_BLOCK_").append(1, "XYZ"[axis]) +=
          '=' + to_string(variant.block[axis]);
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
  if (count_of(variant.block)) text += ", blocks of " + joined(variant.block, "x");
  if (variant.static_dynamic_bytes)
    text += ", " + to_string(variant.static_dynamic_bytes) + " bytes of dynamic shared memory";
  if (variant.register_limit)
    text += ", at most " + to_string(variant.register_limit) + " registers";
  for (const std::uint32_t index : variant.unchecked)
    text += ", " + form.parameters[index].name + " null or outside device memory";
  const Specialization& specialization = variant.specialization;
  if (specialization != Specialization()) text += ", specialised";
  for (const std::uint32_t index : specialization.restricted)
    text += ", restrict " + form.parameters[index].name;
  for (const auto& [index, bits] : specialization.constants)
    text += ", " + form.parameters[index].name + " = " + to_string(bits);
  return text;
}

} // namespace cuport::runtime
