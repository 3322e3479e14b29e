// Runs Clang over a source as device code, in nvcc's dialect and with cuport's headers.
#pragma once

#include "translator/frontend/source_options.h"

#include <functional>

namespace clang {
class Sema;
} // namespace clang

namespace cuport::frontend {

// Calls `use` once, when the whole unit is parsed and its templates are instantiated. Returns
// false, without calling it, if there were errors; they are then on standard error. Exceptions
// from `use` reach the caller without passing through Clang's frames.
bool parse_device(const SourceOptions& source, const std::function<void(clang::Sema&)>& use);

} // namespace cuport::frontend
