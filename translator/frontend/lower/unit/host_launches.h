// Reads from host code how it will launch each kernel, so that the runtime can build the right
// variants at the start. These are guesses: a wrong one costs a build, and changes no result.
#pragma once

#include "module/module.h"

#include <clang/AST/Decl.h>

#include <map>
#include <span>

namespace cuport::frontend {

// By each kernel's canonical declaration.
using HostLaunches = std::map<const clang::FunctionDecl*, std::vector<module::ForeseenLaunch>>;

HostLaunches foresee_launches(std::span<const clang::FunctionDecl* const> functions,
                              const clang::ASTContext& context);

} // namespace cuport::frontend
