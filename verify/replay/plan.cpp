#include "verify/replay/plan.h"

#include "verify/replay/builds.h"

#include <cublas_api.h>

#include <algorithm>

namespace cuport::replay {
namespace {

using module::MemoryUse;
using module::TypeKind;
using module::Use;
using recording::Launch;
using recording::MemoryKind;

// A store that is off by a row should still land in it, but all guards together must stay small.
std::uint64_t guard_for(std::uint64_t size, std::size_t allocations) {
  const std::uint64_t wanted = std::clamp<std::uint64_t>(size, 4096, 256 << 10);
  return std::max<std::uint64_t>(
      std::min<std::uint64_t>(wanted, (64 << 20) / allocations) / 256 * 256, 256);
}

module::Type element_type(int data_type) {
  switch (data_type) {
  case CUDA_R_16F:
  case CUDA_C_16F: return {TypeKind::Half, 2};
  case CUDA_R_16BF:
  case CUDA_C_16BF: return {TypeKind::BFloat16, 2};
  case CUDA_R_32F:
  case CUDA_C_32F: return {TypeKind::Float, 4};
  case CUDA_R_64F:
  case CUDA_C_64F: return {TypeKind::Float, 8};
  case CUDA_R_32I: return {TypeKind::Signed, 4};
  case libraries::kIndex64: return {TypeKind::Signed, 8};
  default: return {TypeKind::Signed, 1};
  }
}

std::vector<const void*> arguments_of(const Launch& launch) {
  std::vector<const void*> values;
  values.reserve(launch.arguments.size());
  for (const recording::Bytes& argument : launch.arguments) values.push_back(argument.data());
  return values;
}

// As if the routine were a kernel.
MemoryUse memory_of(const libraries::Routine& routine, const Launch& launch) {
  const std::vector<const void*> values = arguments_of(launch);
  MemoryUse memory{.types = {{}}, .views = {{}}, .accumulates = true};
  const auto add = [&](module::Type type, Use use) {
    memory.views.push_back({static_cast<std::uint32_t>(memory.types.size()), {use}});
    memory.types.push_back(std::move(type));
    return static_cast<std::uint32_t>(memory.views.size() - 1);
  };
  for (const libraries::Operand& operand : routine.operands) {
    std::uint32_t view = 0;
    if (operand.is_pointer()) {
      view = add(element_type(routine.data_type(operand, values.data())),
                 {.facts = Use::kLoaded | (operand.is_written ? Use::kStored : 0)});
      for (int level = operand.role == libraries::Role::Batch ? 2 : 1; level > 0; --level)
        view = add({TypeKind::Pointer, 8}, {.facts = Use::kLoaded, .target = view});
    } else {
      view = add({TypeKind::Signed, operand.size}, {});
    }
    memory.arguments.push_back({std::string(operand.name), view});
  }
  return memory;
}

// The program has allowed tensor cores to round floats, or they add up 8-bit floats, which NVIDIA's
// do with fewer bits than a float has.
bool is_coarse(const libraries::Routine& routine, const Launch& launch) {
  const std::vector<const void*> values = arguments_of(launch);
  const int compute = routine.compute_type(values.data()).value_or(0);
  const int a = routine.index_of("type_a");
  if (a >= 0 && libraries::is_fp8(libraries::value_at<int>(values[a]))) return true;
  const std::uint32_t mode = launch.blas.math_mode % 16;
  return mode == CUBLAS_TENSOR_OP_MATH || mode == CUBLAS_TF32_TENSOR_OP_MATH ||
         compute >= CUBLAS_COMPUTE_32F_FAST_16F;
}

void check_arguments(const Launch& launch, const Subject& subject) {
  std::vector<std::uint64_t> sizes;
  if (subject.routine != nullptr) {
    for (const libraries::Operand& operand : subject.routine->operands)
      sizes.push_back(operand.size);
  } else {
    for (const module::Parameter& parameter : subject.kernel->forms.back().parameters)
      if (parameter.kind <= module::ParameterKind::Pointer) sizes.push_back(parameter.size);
    if (sizes.size() != subject.kernel->memory.arguments.size() ||
        subject.kernel->memory.views.empty())
      throw LaunchMismatch("its module does not describe its parameters");
  }
  if (!std::ranges::equal(sizes, launch.arguments, {}, {}, &recording::Bytes::size))
    throw LaunchMismatch(
        "the original's arguments have other sizes than the translation's; build both "
        "programs from the same sources, with the same flags");
}

class Planner {
public:
  Planner(const Launch& launch, const Subject& subject, std::span<const module::Module> modules,
          const names::Matcher& matcher)
      : launch_(launch), subject_(subject), modules_(modules), matcher_(matcher) {}

  Plan make(compare::Owners owners) {
    plan_.owners = std::move(owners);
    check_arguments(launch_, subject_);
    const module::Kernel* kernel = subject_.kernel;
    MemoryUse memory = kernel != nullptr ? kernel->memory : memory_of(*subject_.routine, launch_);
    plan_.place.family = subject_.module;
    plan_.rule.accumulates = memory.accumulates;
    plan_.rule.is_coarse = kernel == nullptr && is_coarse(*subject_.routine, launch_);
    plan_.loads_pointers = kernel != nullptr && kernel->loads_pointers;
    for (const recording::Region& region : launch_.regions) add_block(region.allocation, memory);
    for (const recording::Texture& texture : launch_.textures) add_texture(texture);
    for (const module::VariableUse& use : memory.variables)
      if (std::ranges::count(plan_.place.blocks, use.variable, &Block::variable) == 0)
        add_unrecorded(use, memory);
    plan_.layout = std::make_unique<compare::LaunchLayout>(launch_, std::move(memory), variables_,
                                                           plan_.owners);
    return std::move(plan_);
  }

private:
  // Only the kernel's own module can name it. To any other it is just memory.
  std::optional<std::uint32_t> own_variable(const std::string& symbol,
                                            const std::string& file) const {
    if (subject_.kernel == nullptr) return std::nullopt;
    const names::Match match = matcher_.variable(symbol, file, subject_.module);
    return match && match.module == subject_.module ? std::optional<std::uint32_t>(match.index)
                                                    : std::nullopt;
  }

  void add_block(const recording::Allocation& allocation, const MemoryUse& memory) {
    Block& block = plan_.place.blocks.emplace_back(
        Block{allocation, {}, guard_for(allocation.size, launch_.regions.size())});
    if (allocation.kind != MemoryKind::Variable) return;
    compare::NamedRegion& named = variables_[plan_.place.blocks.size() - 1];
    named.name = names::display_name(allocation.symbol);
    block.variable = own_variable(allocation.symbol, allocation.file);
    if (!block.variable) return;
    const module::Variable& variable = modules_[subject_.module].variables[*block.variable];
    if (allocation.symbol == variable.identity) named.name = names::display_name(variable.symbol);
    const auto use =
        std::ranges::find(memory.variables, *block.variable, &module::VariableUse::variable);
    const bool is_named = use != memory.variables.end();
    if (variable.size != allocation.size ||
        variable.kind == module::VariableKind::TextureReference) {
      if (is_named)
        throw LaunchMismatch("variable '" + named.name + "' has another size in the original");
      block.variable.reset();
      return;
    }
    block.guard = guard_of(variable);
    if (is_named) named.view = use->view;
  }

  // One that is only read shows in the results, if it matters.
  void add_unrecorded(const module::VariableUse& use, const MemoryUse& memory) {
    const std::string& name = modules_[subject_.module].variables[use.variable].source_name;
    const auto is_stored = [](const Use& each) { return (each.facts & Use::kStored) != 0; };
    if (std::ranges::any_of(memory.views[use.view].uses, is_stored))
      throw LaunchMismatch("it stores to variable '" + name +
                           "', which the recording lacks; use --reference cpu");
    plan_.unrecorded.push_back(name);
  }

  void add_texture(const recording::Texture& texture) {
    const auto holder = std::ranges::find_if(launch_.regions, [&](const recording::Region& region) {
      return texture.address - region.allocation.address < region.allocation.size;
    });
    const auto variable = texture.symbol.empty() ? std::nullopt : own_variable(texture.symbol, "");
    if (!texture.symbol.empty() && !variable) return;
    // The search for handles is generous, so this may be one whose memory was freed long ago.
    if (holder == launch_.regions.end()) return;
    plan_.place.textures.push_back(
        {texture, static_cast<std::uint32_t>(holder - launch_.regions.begin()), variable});
  }

  const Launch& launch_;
  const Subject& subject_;
  std::span<const module::Module> modules_;
  const names::Matcher& matcher_;
  std::map<std::size_t, compare::NamedRegion> variables_;
  Plan plan_;
};

} // namespace

Plan plan_launch(const Launch& launch, const Subject& subject,
                 std::span<const module::Module> modules, const names::Matcher& matcher,
                 compare::Owners owners) {
  return Planner(launch, subject, modules, matcher).make(std::move(owners));
}

} // namespace cuport::replay
