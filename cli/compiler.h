// Hands a job to cuport-cc, the only program that links Clang.
#pragma once

#include <string>
#include <vector>

namespace cuport::cli {

// Replaces this process, so signals and the exit status need no passing on.
// Throws std::system_error if cuport-cc cannot start.
[[noreturn]] void become_compiler(std::vector<std::string> arguments);

} // namespace cuport::cli
