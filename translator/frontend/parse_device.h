// Runs Clang over a source as device code, in nvcc's dialect and with cuport's headers.
#pragma once

#include "translator/frontend/clang_session.h"

namespace clang {
class ASTContext;
class MangleContext;
class NamedDecl;
} // namespace clang

namespace cuport::frontend {

// The kernels and the device variables that a source defines, with their names in its module.
using DeviceSymbols = std::vector<std::pair<const clang::NamedDecl*, std::string>>;

// Shares the parse. Both parts are optional.
struct DeviceObserver {
  decltype(Pass::watch) watch;
  std::function<void(clang::CompilerInstance&, const DeviceSymbols&)> use;
};

// Calls `use` once, when the whole unit is parsed and its templates are instantiated. Returns
// false if there were errors; they are then on standard error. Exceptions from `use` reach the
// caller without passing through Clang's frames.
bool parse_device(const SourceOptions& source, const DeviceObserver& observer,
                  const std::function<DeviceSymbols(clang::ASTContext&)>& use);

std::string symbol_of(clang::MangleContext& mangler, const clang::NamedDecl* decl);

} // namespace cuport::frontend
