// Results as text for a terminal of 100 columns. The parts can be printed as they become known.
#pragma once

#include "bench/results/results.h"

namespace cuport::bench {

// Each side with its device, compiler and roofline, or the reason why it was skipped.
std::string sides_text(const Results& results);
std::string workload_text(const Results& results, const std::string& workload);
// The means, the crossovers, what went wrong, and what the marks mean.
std::string summary_text(const Results& results);

// All three, for every workload.
std::string results_text(const Results& results);

} // namespace cuport::bench
