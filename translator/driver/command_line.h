// Reads a command line written for nvcc.
//
// nvcc hands its arguments to a shell, so build files quote for one: -Xcompiler "-O2 -Wall", or
// -Xcompiler ,\"-O2\",\"-Wall\". Those values are split here the same way, but nothing is ever
// expanded or run.
#pragma once

#include "translator/driver/request.h"

namespace cuport::driver {

// `arguments` does not hold the program's name. Throws UsageError.
Request parse_command_line(const Words& arguments);

std::string help_text();

} // namespace cuport::driver
