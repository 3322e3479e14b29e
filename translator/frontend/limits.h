// Stops Clang before a source that nests or expands without measure takes all its time or stack.
//
// Clang cannot be left in the middle of a parse, so a source beyond a limit ends the process: with
// a message that gives the place, with status 1, and with no output file changed.
// docs/cuport-cc.md states the limits.
#pragma once

#include <functional>

namespace clang {
class CompilerInstance;
class Token;
} // namespace clang

namespace cuport::frontend {

using TokenWatcher = std::function<void(const clang::Token&)>;

// For brackets of any kind, as Clang's flag.
constexpr const char* kBracketLimit = "-fbracket-depth=4096";

// Call it once the preprocessor exists, on the thread that will parse. The preprocessor has room
// for one watcher, so this passes each token on to `next`, if that is set.
void watch_limits(clang::CompilerInstance& compiler, TokenWatcher next);

} // namespace cuport::frontend
