// One run of Clang over one side of a CUDA source, inside this process and in nvcc's dialect.
#pragma once

#include "translator/frontend/clang_flags.h"
#include "translator/frontend/limits.h"

#include <functional>
#include <memory>

namespace clang {
class CompilerInstance;
class FrontendAction;
} // namespace clang

namespace cuport::frontend {

struct Pass {
  Side side = Side::Host;
  std::vector<std::string> action_flags;
  // May be called again, when the source had to be repaired (dialect_repairs.h).
  std::function<std::unique_ptr<clang::FrontendAction>(clang::CompilerInstance&)> make_action;
  // Called once, if the action met no error, while its results are still alive. No frame of
  // Clang's is on the stack then, so it may throw.
  std::function<void(clang::CompilerInstance&, clang::FrontendAction&)> use;
  // Optional. Called before each parse, for what is to see the tokens that the parser gets.
  std::function<TokenWatcher(clang::CompilerInstance&)> watch;
  bool is_silent = false; // Another pass over the same code gives the messages.
};

// False if there were errors. Clang's messages go to standard error.
bool run_pass(const SourceOptions& source, const Pass& pass);

} // namespace cuport::frontend
