#include "module/source.h"

#include <algorithm>

namespace cuport::module {
namespace {

using std::to_string;

// A user's edit may have its own.
void add_attribute(Form& form, std::string_view name, const std::string& attribute) {
  if (form.attributes.find(name) == std::string::npos) form.attributes += ' ' + attribute;
}

// The parameter stays, under another name, so that arguments keep their places.
void fix_constant(Form& form, std::uint32_t index, std::uint64_t bits) {
  Parameter& parameter = form.parameters[index];
  form.body.insert(0, "  " + parameter.type + ' ' + parameter.name + " = " + to_string(bits) +
                          "UL;\n");
  parameter.name = "__cuport_fixed_" + to_string(index);
}

void pass_as_number(Form& form, std::uint32_t index) {
  Parameter& parameter = form.parameters[index];
  const std::string number = "__cuport_address_" + to_string(index);
  form.body.insert(0, "  " + parameter.type + ' ' + parameter.name + " = (" + parameter.type + ')' +
                          number + ";\n");
  parameter.type = "ulong";
  parameter.name = number;
}

void pass_as_distance(Form& form, std::uint32_t index) {
  const std::string distance = "__cuport_distance_" + to_string(index);
  const std::string base = "__cuport_base_" + to_string(index);
  Parameter& parameter = form.parameters[index];
  form.body.insert(0, "  " + parameter.type + ' ' + parameter.name + " = (" + parameter.type +
                          ")((__global char*)" + base + " + " + distance + ");\n");
  parameter.name = base;
  form.parameters.push_back({.name = distance, .type = "long"});
}

// Only a value whose size is a multiple of 16 can have such an alignment.
void pack_values(Form& form) {
  for (Parameter& parameter : form.parameters) {
    if (parameter.kind != ParameterKind::Value || parameter.size == 0 || parameter.size % 16 != 0)
      continue;
    const std::string packed = "__cuport_packed_" + parameter.name;
    form.preamble +=
        "\nstruct __attribute__((packed)) " + packed + " { " + parameter.type + " value; };\n";
    form.body.insert(0,
                     "  " + parameter.type + ' ' + parameter.name + " = " + packed + ".value;\n");
    parameter.type = "struct " + packed;
    parameter.name = packed;
  }
}

// Not every compiler draws this conclusion from reqd_work_group_size.
void fix_local_size(Form& form, const GroupSize& group) {
  form.preamble.insert(0, "#undef get_local_size\n#define get_local_size(axis) ((size_t)((axis) == "
                          "0 ? " +
                              to_string(group[0]) + " : (axis) == 1 ? " + to_string(group[1]) +
                              " : " + to_string(group[2]) + "))\n");
}

// With the blocks' size, this lets the compiler drop the checks of an index that cannot fail. It
// ignores an assumption that calls a function, hence the variable.
void bound_group_ids(Form& form, const GroupSize& counts) {
  for (std::size_t axis = 0; axis < 3; ++axis)
    form.body.insert(0, "  { const size_t group = get_group_id(" + to_string(axis) +
                            "); __builtin_assume(group < " + to_string(counts[axis]) + "); }\n");
}

// The compiler may then merge the loads of neighbouring elements.
void assume_aligned(Form& form, std::uint32_t index) {
  form.body.insert(0, "  __builtin_assume(((ulong)" + form.parameters[index].name + " & " +
                          to_string(kVectorAlignment - 1) + ") == 0);\n");
}

// A macro is not expanded inside itself, so there the name is the driver's own function.
void spread_warps(Form& form) {
  form.preamble.insert(0, "#define get_local_id(axis) ((axis) == 0 ? get_local_id(0) / 64 * 32 + "
                          "get_local_id(0) % 32 : get_local_id(axis))\n");
  form.body.insert(0, "  if (__builtin_amdgcn_workitem_id_x() & 32) return;\n");
}

void make_shared_static(Form& form, std::size_t bytes) {
  const auto shared =
      std::ranges::find(form.parameters, ParameterKind::DynamicShared, &Parameter::kind);
  form.body.insert(0, "  __local uint4 __cuport_dynamic[" + to_string(bytes / 16) + "];\n  " +
                          shared->type + ' ' + shared->name + " = (" + shared->type +
                          ")__cuport_dynamic;\n");
  form.parameters.erase(shared);
}

// A __local parameter is only as aligned as its type. nvcc knows of 16 bytes, and merges loads.
void align_shared(Form& form) {
  const auto shared =
      std::ranges::find(form.parameters, ParameterKind::DynamicShared, &Parameter::kind);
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

// NVIDIA's compiler takes get_local_id and its kin for calls that it may not copy, so it does not
// unroll a loop with one at its head. It also widens sums of their results to 64 bits.
void expose_coordinates(Form& form) {
  // The driver adds an offset of its own to a group's number, so those calls stay. A first call at
  // the start of the kernel makes all later ones needless.
  for (const std::string function : {"get_group_id", "get_num_groups"})
    for (const char* axis : {"(0)", "(1)", "(2)"})
      if (const std::string call = function + axis; form.body.find(call) != std::string::npos ||
                                                    form.preamble.find(call) != std::string::npos)
        form.body.insert(0, R"(  __asm__ volatile("" ::"r"((uint))" + call + "));\n");
  form.preamble.insert(0, R"(#if __has_builtin(__nvvm_read_ptx_sreg_tid_x)
#define CUPORT_COORDINATE(name, beyond)                                                    \
  static uint __cuport_##name(uint axis) {                                                 \
    return axis == 0   ? __nvvm_read_ptx_sreg_##name##_x()                                 \
           : axis == 1 ? __nvvm_read_ptx_sreg_##name##_y()                                 \
           : axis == 2 ? __nvvm_read_ptx_sreg_##name##_z() : beyond;                       \
  }
CUPORT_COORDINATE(tid, 0)
CUPORT_COORDINATE(ntid, 1)
#define get_local_id(axis) ((size_t)__cuport_tid(axis))
#define get_local_size(axis) ((size_t)__cuport_ntid(axis))
#endif
)");
}

// The bank's symbols are declared in assembly, or the compiler would take their contents for known.
void read_from_bank(Form& form, const std::vector<std::uint32_t>& sizes) {
  std::string symbols, sources, copies;
  auto size = sizes.begin();
  for (std::size_t index = 0; index < form.parameters.size(); ++index) {
    Parameter& parameter = form.parameters[index];
    if (parameter.kind != ParameterKind::ConstantVariable) continue;
    const std::string symbol = "__cuport_bank_" + to_string(index);
    const std::size_t words = std::max<std::size_t>((*size++ + 3) / 4, 1);
    symbols += "__asm__(\".const .align 16 .b32 " + symbol + '[' + to_string(words) + "];\");\n";
    form.body.insert(0, "  " + parameter.type + ' ' + parameter.name +
                            ";\n  __asm__(\"mov.u64 %0, " + symbol + ";\" : \"=l\"(" +
                            parameter.name + "));\n");
    parameter.type = "ulong";
    parameter.name = "__cuport_unused_" + to_string(index);
    const std::string source = "__cuport_from_" + to_string(index);
    sources += (sources.empty() ? "ulong " : ", ulong ") + source;
    copies += "  __asm__(\"cvta.const.u64 %0, " + symbol +
              "; cvta.to.global.u64 %0, %0;\" : \"=l\"(to));\n  if (i < " + to_string(words) +
              ") to[i] = ((__global uint*)" + source + ")[i];\n";
  }
  form.preamble.insert(0, symbols + "__kernel void " + kBankFiller + '(' + sources +
                              ") {\n  const uint i = get_global_id(0);\n  __global uint* to;\n" +
                              copies + "}\n");
}

// The assembler does not use the bank in a program that has any __constant parameter.
void leave_bank(Form& form) {
  form.preamble += "\n__kernel void __cuport_leave_bank(__constant int* unused) {}\n";
}

void apply(const BuildParameters& build, Form& form) {
  if (const auto& group = build.required_group)
    add_attribute(form, "reqd_work_group_size",
                  "__attribute__((reqd_work_group_size(" + to_string((*group)[0]) + ", " +
                      to_string((*group)[1]) + ", " + to_string((*group)[2]) + ")))");
  if (!build.sub_group_attribute.empty())
    add_attribute(form, "reqd_sub_group_size", build.sub_group_attribute);
  if (build.least_waves)
    add_attribute(form, "amdgpu_waves_per_eu",
                  "__attribute__((amdgpu_waves_per_eu(" + to_string(build.least_waves) + ")))");
  for (const std::uint32_t index : build.restricted)
    if (!form.parameters[index].is_restrict) form.parameters[index].type += " restrict";
  for (const auto& [index, bits] : build.constants) fix_constant(form, index, bits);
  for (const std::uint32_t index : build.aligned) assume_aligned(form, index);
  if (build.group_counts) bound_group_ids(form, *build.group_counts);
  if (build.constant_group) fix_local_size(form, *build.constant_group);
  if (build.spreads_warps) spread_warps(form);
  for (const std::uint32_t index : build.as_numbers)
    if (std::ranges::count(build.as_distances, index) == 0) pass_as_number(form, index);
  for (const std::uint32_t index : build.as_distances) pass_as_distance(form, index);
  if (build.packs_values) pack_values(form);
  if (build.static_dynamic_bytes) make_shared_static(form, build.static_dynamic_bytes);
  if (!build.is_for_nvidia) return;
  expose_coordinates(form);
  align_shared(form);
  // Each has an allocation of its own.
  for (std::uint32_t index = 0; index < form.parameters.size(); ++index)
    if (form.parameters[index].kind == ParameterKind::ConstantVariable) assume_aligned(form, index);
  if (!build.bank.empty()) read_from_bank(form, build.bank);
  if (build.leaves_bank) leave_bank(form);
}

} // namespace

std::string whole_source(std::string_view entry, Form form, const BuildParameters& build) {
  apply(build, form);
  std::string text = form.preamble;
  text += "\n__kernel ";
  if (!form.attributes.empty()) text += form.attributes + ' ';
  text.append("void ").append(entry) += '(';
  const char* separator = "";
  for (const Parameter& parameter : form.parameters) {
    text += separator + parameter.type + ' ' + parameter.name;
    separator = ", ";
  }
  text += ") {\n" + form.body + "\n}\n";
  return text;
}

std::string_view name_of(Target target) {
  constexpr std::array kNames{"portable", "nvidia", "amd", "sub-groups"};
  return kNames.at(static_cast<std::size_t>(target));
}

std::string_view name_of(Lowering lowering) {
  constexpr std::array kNames{"as written", "native warps", "active flag", "resumable"};
  return kNames.at(static_cast<std::size_t>(lowering));
}

} // namespace cuport::module
