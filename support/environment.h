// The one reader of environment variables.
#pragma once

#include <cstdlib>
#include <optional>
#include <string>

namespace cuport::support {

// For the few variables of which an empty value means something else than none.
inline std::optional<std::string> optional_variable(const std::string& name) {
  const char* const value = std::getenv(name.c_str());
  return value ? std::optional<std::string>(value) : std::nullopt;
}

// Empty if it is not set.
inline std::string variable(const std::string& name) {
  return optional_variable(name).value_or("");
}

} // namespace cuport::support
