// The sources of a project, each with the flags that it is built with and a file to translate into.
#pragma once

#include "cli/cc/request.h"

#include <string_view>

namespace cuport::driver {

struct ProjectSource {
  std::string path;   // Absolute.
  std::string folder; // Where its compiler runs.
  Words flags;        // As its build has them, with options files still to be read.
  std::string output; // Relative, and different for each source.
};

// The CUDA sources in the text of a compile_commands.json, which lies in `folder`.
// Throws UsageError.
std::vector<ProjectSource> read_compile_commands(std::string_view text, const std::string& folder,
                                                 bool with_host_sources = false);

// The file itself, or the one in that folder. Empty if `input` is neither.
std::string compile_commands_at(const std::string& input);

// One for each input that is a source, and those of each list of commands. Throws UsageError.
std::vector<ProjectSource> project_sources(const Words& inputs, bool with_host_sources = false);

// Each source's compiler runs in a folder of its own.
Request with_absolute_paths(Request request);

} // namespace cuport::driver
