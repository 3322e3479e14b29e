// `cuport exec`: runs a build in an environment where whatever looks for CUDA finds cuport.
#pragma once

#include <string>
#include <vector>

namespace cuport::cli {

// Replaces this process. Throws std::runtime_error if the command cannot start.
[[noreturn]] void become_build(std::vector<std::string> command);

} // namespace cuport::cli
