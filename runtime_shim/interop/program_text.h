#pragma once

#include <string>

namespace cuport::interop {

// OpenCL C and the options to build it with.
struct ProgramText {
  std::string source, options;

  bool operator==(const ProgramText&) const = default;
};

} // namespace cuport::interop
