// The files on a command line: the language of each, and whether they suit the request.
#pragma once

#include "translator/driver/request.h"

namespace cuport::driver {

struct Input {
  std::string path;
  Language language = Language::Binary;
};

// Never empty. Throws UsageError, before anything has been built or overwritten.
std::vector<Input> checked_inputs(const Request& request);

} // namespace cuport::driver
