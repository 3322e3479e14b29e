// Sources ask which compiler they have, and both sides must get the answer that nvcc gives: the
// host compiler's. System headers choose built-ins by the same macros, so they still see Clang.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clang {
class Preprocessor;
} // namespace clang

namespace cuport::frontend {

// The flags that tell Clang of the host compiler, from what that prints for `-E -dM`.
std::vector<std::string> host_identity_flags(std::string_view macros);

void show_host_identity(clang::Preprocessor& preprocessor);

} // namespace cuport::frontend
