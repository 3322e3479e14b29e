// `cuport tune`: fits the SGEMM to the present device.
#pragma once

#include <string>
#include <vector>

namespace cuport::cli {

struct TuneOptions {
  double seconds = 300;
  std::vector<std::string> shapes; // Empty for the standard ones.
  bool portable = false;
};

// Returns the exit status. Throws if the job cannot run.
int tune(const TuneOptions& options);

} // namespace cuport::cli
