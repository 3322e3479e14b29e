// Hands a job to another program, such as cuport-cc, the only one that links Clang.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace cuport::cli {

// The toolkit's bin/.
std::filesystem::path own_folder();

// Both replace this process, so signals and the exit status need no passing on.
// They throw std::system_error if the program cannot start.
[[noreturn]] void become(std::vector<std::string> command);
[[noreturn]] void become_compiler(std::vector<std::string> arguments);

} // namespace cuport::cli
