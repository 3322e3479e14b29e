// Reads a command line written for nvcc.
//
// nvcc hands its arguments to a shell, so build files quote for one: -Xcompiler "-O2 -Wall", or
// -Xcompiler ,\"-O2\",\"-Wall\". Those values are split here the same way, but nothing is ever
// expanded or run.
#pragma once

#include "cli/cc/request.h"

#include <string_view>

namespace cuport::driver {

// `arguments` does not hold the program's name. Throws UsageError.
Request parse_command_line(const Words& arguments);

// Adds the flags with which a build has compiled a source. Those that cuport does not know go
// to Clang, and those that it refuses are left out. Throws UsageError.
Request add_recorded_flags(Request request, const Words& arguments);

// As a shell would split it, with nothing expanded.
Words split_words(std::string_view text);

std::string help_text();

} // namespace cuport::driver
