// Stops Clang before a source that nests or expands without measure takes all its time or stack.
//
// Clang cannot be left in the middle of a parse, so a source beyond a limit ends the process: with
// a message that gives the place, with status 1, and with no output file changed.
// docs/cuport-cc.md states the limits.
#pragma once

namespace clang {
class CompilerInstance;
} // namespace clang

namespace cuport::frontend {

// For brackets of any kind, as Clang's flag.
constexpr const char* kBracketLimit = "-fbracket-depth=4096";

// Call it once the preprocessor exists, on the thread that will parse.
void watch_limits(clang::CompilerInstance& compiler);

} // namespace cuport::frontend
