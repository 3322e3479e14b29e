// The modules that the worker runs: one kernel, as it is or changed for a trial.
#pragma once

#include "module/module.h"
#include "verify/compare/runner.h"

namespace cuport::replay {

// The bytes after a variable that show a store past its end. Constant memory has no room for any.
std::uint64_t guard_of(const module::Variable& variable);

// Serialised. Nothing if the build would be no different from the kernel as it is.
// Under Build::Split the kernel takes a last argument, Trial::split.
std::optional<std::string> module_for(const module::Module& whole, module::Kernel kernel,
                                      compare::Build build);

} // namespace cuport::replay
