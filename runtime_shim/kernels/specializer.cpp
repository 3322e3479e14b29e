#include "runtime_shim/kernels/specializer.h"

#include "module/source.h"

#include <algorithm>

namespace cuport::runtime {
namespace {

using module::Parameter;
using module::ParameterKind;

// A small constant lets the compiler unroll a whole loop or drop a factor of one, and then fuse
// other multiplications with additions than before, which changes last bits.
constexpr std::int64_t kLargestSmall = 64;

bool is_small(std::uint64_t bits, std::uint32_t size) {
  const unsigned unused = 64 - 8 * size;
  const std::int64_t value = static_cast<std::int64_t>(bits << unused) >> unused;
  return value >= -kLargestSmall && value <= kLargestSmall;
}

bool is_pointer(const Parameter& parameter) {
  return parameter.kind == ParameterKind::Pointer || parameter.kind == ParameterKind::Variable ||
         parameter.kind == ParameterKind::ConstantVariable;
}

// A kernel stays inside the allocations that it is given, so two pointers overlap only if they
// share one. That matters only if the kernel stores through either.
std::vector<std::uint32_t> unaliased(const module::Form& form,
                                     std::span<const ArgumentFacts> arguments) {
  const std::vector<Parameter>& parameters = form.parameters;
  std::vector<std::uint32_t> pointers, found;
  for (std::uint32_t index = 0; index < parameters.size(); ++index) {
    if (!is_pointer(parameters[index]) || arguments[index].bits == 0) continue;
    if (!arguments[index].allocation) return {}; // It may lead anywhere.
    pointers.push_back(index);
  }
  for (const std::uint32_t index : pointers) {
    const auto conflicts = [&](std::uint32_t other) {
      return other != index && arguments[other].allocation == arguments[index].allocation &&
             (parameters[other].is_written || parameters[index].is_written);
    };
    if (parameters[index].may_restrict && std::ranges::none_of(pointers, conflicts))
      found.push_back(index);
  }
  return found;
}

} // namespace

void Specializer::observe(const module::Form& form, std::span<const ArgumentFacts> arguments,
                          const Shape& grid, const Shape& block) {
  if (threads_ == 0) {
    grid_ = grid;
    block_ = block;
    for (std::size_t index = 0; index < arguments.size(); ++index) {
      const Parameter& parameter = form.parameters[index];
      if (parameter.kind == ParameterKind::Pointer && arguments[index].allocation)
        aligned_.push_back(static_cast<std::uint32_t>(index));
      const bool is_integer = parameter.kind == ParameterKind::Value && parameter.is_integer &&
                              parameter.size >= 1 && parameter.size <= 8;
      if (is_integer && !(form.may_contract && is_small(arguments[index].bits, parameter.size))) {
        integers_.resize(index + 1);
        integers_[index] = arguments[index].bits;
      }
    }
  }
  if (grid_ != grid) grid_.reset();
  if (block_ != block) block_.reset();
  std::erase_if(aligned_, [&](std::uint32_t index) {
    return arguments[index].bits % module::kVectorAlignment != 0;
  });
  for (std::size_t index = 0; index < integers_.size(); ++index)
    if (integers_[index] != arguments[index].bits) integers_[index].reset();
  pointers_.clear();
  for (std::uint32_t index = 0; index < arguments.size(); ++index)
    if (is_pointer(form.parameters[index])) pointers_.emplace_back(index, arguments[index]);
}

bool Specializer::would_repeat_numbers(std::span<const ArgumentFacts> arguments, const Shape& grid,
                                       const Shape& block) const {
  if (threads_ < kHotThreads || grid_.value_or(grid) != grid || block_.value_or(block) != block)
    return false;
  for (std::size_t index = 0; index < integers_.size(); ++index)
    if (integers_[index].value_or(arguments[index].bits) != arguments[index].bits) return false;
  return true;
}

bool Specializer::would_repeat(std::span<const ArgumentFacts> arguments, const Shape& grid,
                               const Shape& block) const {
  if (!would_repeat_numbers(arguments, grid, block)) return false;
  const auto is_aligned = [&](std::uint32_t index) {
    return arguments[index].bits % module::kVectorAlignment == 0;
  };
  // Other allocations will do, as when a program swaps its buffers or makes them anew.
  const auto lies_as_before = [&](const auto& pointer) {
    const auto& [index, before] = pointer;
    const ArgumentFacts& now = arguments[index];
    const auto shares_as_before = [&](const auto& other) {
      return (arguments[other.first].allocation == now.allocation) ==
             (other.second.allocation == pointer.second.allocation);
    };
    return (now.bits == 0) == (before.bits == 0) && !now.allocation == !before.allocation &&
           std::ranges::all_of(pointers_, shares_as_before);
  };
  return std::ranges::all_of(aligned_, is_aligned) &&
         std::ranges::all_of(pointers_, lies_as_before);
}

Specialization Specializer::choose(const module::Kernel& kernel, const module::Form& form,
                                   std::span<const ArgumentFacts> arguments, const Shape& grid,
                                   const Shape& block, std::size_t hot_threads) {
  observe(form, arguments, grid, block);
  threads_ =
      std::min(threads_ + std::min(count_of(grid), kHotThreads) * count_of(block), kHotThreads);
  if (threads_ < hot_threads) return {};

  Specialization chosen{
      .aligned = aligned_, .fixes_block = block_.has_value(), .grid = grid_.value_or(Shape())};
  if (!kernel.loads_pointers) chosen.restricted = unaliased(form, arguments);
  for (std::uint32_t index = 0; index < integers_.size(); ++index)
    if (const auto& bits = integers_[index]) chosen.constants.emplace_back(index, *bits);
  return chosen;
}

} // namespace cuport::runtime
