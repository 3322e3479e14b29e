// What Clang's driver makes of the command line for one side of a CUDA source.
#pragma once

#include "translator/frontend/clang_flags.h"

#include <memory>

namespace clang {
class CompilerInvocation;
} // namespace clang

namespace cuport::frontend {

// Flags after -Xcompiler were written for GCC and for the host. Those that tune its code are left
// out where Clang refuses them.
// Null if any other flag is wrong. The message is then on standard error.
std::shared_ptr<clang::CompilerInvocation> make_invocation(SourceOptions source, Side side,
                                                           const std::vector<std::string>& action);

} // namespace cuport::frontend
