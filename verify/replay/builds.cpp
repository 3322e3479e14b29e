#include "verify/replay/builds.h"

#include "module/perturb.h"
#include "module/serialize.h"

#include <utility>

namespace cuport::replay {

using compare::Build;

std::uint64_t guard_of(const module::Variable& variable) {
  return variable.kind == module::VariableKind::Device ||
                 variable.kind == module::VariableKind::Managed
             ? 4096
             : 0;
}

std::optional<std::string> module_for(const module::Module& whole, module::Kernel kernel,
                                      Build build) {
  bool differs = build == Build::Subject || build == Build::Translation || build == Build::Split;
  for (module::Form& form : kernel.forms) {
    if (build == Build::Unfused) differs |= unfuse(form);
    if (build == Build::Nudged) differs |= nudge(form, module::Nudge::BothWays);
    if (build == Build::NudgedUp) differs |= nudge(form, module::Nudge::Up);
    if (build == Build::NudgedDown) differs |= nudge(form, module::Nudge::Down);
    if (build == Build::Reversed) differs |= reverse_blocks(form);
    if (build == Build::OtherClock) differs |= change_clock(form);
    if (build >= Build::Jittered)
      differs |=
          jitter(form, static_cast<unsigned>(build) - static_cast<unsigned>(Build::Jittered));
    if (build == Build::Split) split(form, kernel.memory.synchronizes);
  }
  if (!differs) return std::nullopt;
  module::Module part{
      whole.source_file, whole.architecture, whole.settings, {std::move(kernel)}, whole.variables};
  for (module::Variable& variable : part.variables) {
    variable.size += guard_of(variable);
    // Linked sources may each have a static variable of one name.
    if (!variable.identity.empty()) variable.symbol = std::exchange(variable.identity, {});
    if (variable.kind == module::VariableKind::Managed)
      variable.kind = module::VariableKind::Device;
  }
  return module::serialize(part);
}

} // namespace cuport::replay
