// The names that OpenCL C, or one of its drivers, has taken.
#pragma once

#include <string>

namespace cuport::emit {

// A keyword, a type or a macro: nothing may have this name.
bool is_reserved(const std::string& name);

// A built-in function: a local variable may hide it, but nothing at file scope may have its name.
bool is_builtin_function(const std::string& name);

} // namespace cuport::emit
