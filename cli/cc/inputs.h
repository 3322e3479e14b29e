// The files on a command line: the language of each, and whether they suit the request.
#pragma once

#include "cli/cc/request.h"

#include <filesystem>

namespace cuport::driver {

struct Input {
  std::string path;
  Language language = Language::Binary;
};

// Throws UsageError if neither its name nor -x tells.
Language language_of(const std::filesystem::path& path, const Request& request);

// Throws UsageError unless it is a file of text that can be read.
void check_source(const std::string& path);

// Never empty. Throws UsageError, before anything has been built or overwritten.
std::vector<Input> checked_inputs(const Request& request);

} // namespace cuport::driver
