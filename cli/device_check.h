// `cuport devices --check`: builds a few self-checking programs, runs each on the device in a
// process of its own, and writes down what happened.
#pragma once

#include <string>
#include <vector>

namespace cuport::cli {

struct CheckOptions {
  std::vector<std::string> sources; // In place of the toolkit's own.
  std::string output = "cuport-check.txt";
  double timeout = 30; // For each run, in seconds.
};

int check_device(const CheckOptions& options);

} // namespace cuport::cli
