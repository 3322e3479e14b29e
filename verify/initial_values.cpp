#include "verify/initial_values.h"

#include "module/encoding.h"
#include "verify/cuda/elf.h"
#include "verify/names/names.h"

#include <algorithm>

namespace cuport::verify {
namespace {

// Neither side marks a function's address. nvcc's is a small offset, and the translator's is an odd
// hash of 64 bits.
bool may_be_function(std::uint64_t original, std::uint64_t translated) {
  return original >> 24 == 0 && translated % 2 == 1 && translated >> 40 != 0 &&
         ~translated >> 40 != 0;
}

// Addresses are left out, of variables and of functions alike.
bool starts_alike(const module::Variable& variable, std::string original) {
  std::string translated(variable.initial.begin(), variable.initial.end());
  const std::size_t size = std::max(original.size(), translated.size()) + 8;
  original.resize(size);
  translated.resize(size);
  const auto leave_out = [&](std::uint64_t at) {
    if (at + 8 <= size) translated.replace(at, 8, original, at, 8);
  };
  for (const module::Relocation& relocation : variable.relocations) leave_out(relocation.offset);
  for (std::size_t at = 0; at + 8 <= size; at += 8)
    if (may_be_function(module::fixed_at<std::uint64_t>(original, at),
                        module::fixed_at<std::uint64_t>(translated, at)))
      leave_out(at);
  return original == translated;
}

} // namespace

std::optional<std::string> wrongly_initialised(std::span<const module::Module> modules,
                                               std::string_view program) {
  const names::Matcher matcher(modules);
  // Sources may each have a static variable of one name, so any value that fits will do.
  std::map<const module::Variable*, bool> is_right;
  for (const auto& [symbol, value] : cuda::initial_values_in_program(program)) {
    for (std::size_t index = 0; index < modules.size(); ++index) {
      const names::Match match = matcher.variable(symbol, "", index);
      if (!match || match.module != index) continue;
      const module::Variable& variable = modules[index].variables[match.index];
      is_right[&variable] |= starts_alike(variable, std::string(value));
    }
  }
  for (const auto& [variable, holds] : is_right)
    if (!holds) return variable->source_name;
  return std::nullopt;
}

} // namespace cuport::verify
