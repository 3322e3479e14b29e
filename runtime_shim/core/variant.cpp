#include "runtime_shim/core/variant.h"

#include "module/source.h"
#include "runtime_shim/core/native_warps.h"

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

// What lets the threads that the source or the variant asks for be resident together, or 0.
std::size_t register_limit(const Variant& variant, const module::Kernel& kernel,
                           const module::BuildSettings& settings) {
  const auto fitting = [](std::size_t threads, std::size_t blocks) {
    // Each quarter of a processor has 16,384 registers, and gives them out 8 a thread at a time.
    const std::size_t warps_in_quarter = ((threads + 31) / 32 * blocks + 3) / 4;
    return std::clamp<std::size_t>(16384 / 32 / warps_in_quarter / 8 * 8, 24, 255);
  };
  std::size_t limit = settings.max_registers ? settings.max_registers : 255;
  if (kernel.max_threads_per_block)
    limit = fitting(kernel.max_threads_per_block, std::max(kernel.min_blocks_per_processor, 1U));
  if (count_of(variant.block)) limit = std::min(limit, fitting(count_of(variant.block), 1));
  return limit;
}

} // namespace

Shape group_of(const module::Form& form, const Shape& block) {
  return form.flat ? Shape{count_of(block), 1, 1} : block;
}

std::string source_of(const Variant& variant, const module::Kernel& kernel,
                      const Capabilities& device) {
  module::Form form = *variant.form;
  if (count_of(variant.block)) {
    add_attribute(form, "reqd_work_group_size",
                  "__attribute__((reqd_work_group_size(" +
                      joined(group_of(form, variant.block), ", ") + ")))");
  }
  if (form.target == module::Target::SubGroups)
    add_attribute(form, "reqd_sub_group_size", sub_group_attribute(device));
  specialize(form, variant);
  for (const std::uint32_t index : variant.unchecked) pass_as_number(form, index);
  if (variant.static_dynamic_bytes) make_shared_static(form, variant.static_dynamic_bytes);
  return module::whole_source(kernel.entry, form);
}

std::string options_of(const Variant& variant, const module::Kernel& kernel,
                       const module::BuildSettings& settings, const Capabilities& device) {
  std::string options;
  if (settings.precise_divide_sqrt && device.precise_divide_sqrt)
    options += " -cl-fp32-correctly-rounded-divide-sqrt";
  if (settings.flush_denormals) options += " -cl-denorms-are-zero";
  if (variant.form->needs_block_size || variant.form->flat)
    for (std::size_t axis = 0; axis < 3; ++axis)
      options.append(" -DCUPORT_BLOCK_").append(1, "XYZ"[axis]) +=
          '=' + to_string(variant.block[axis]);
  // Given a limit, the compiler feels free to use all of it, so only the source's wish is passed.
  if (device.quirks.register_options && (kernel.max_threads_per_block || settings.max_registers))
    options += " -cl-nv-maxrregcount=" + to_string(register_limit(variant, kernel, settings));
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
