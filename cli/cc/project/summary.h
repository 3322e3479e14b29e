// Sums up a project's translation, so that a user sees what to mend first.
#pragma once

#include "translator/ir/problem.h"

#include <string>
#include <vector>

namespace cuport::driver {

struct SourceOutcome {
  std::string path;
  std::string output;  // Empty if nothing was written.
  std::string failure; // Then, what the compiler said.
  std::size_t kernels = 0;
  std::vector<Problem> problems;

  bool is_complete() const { return !output.empty() && problems.empty(); }
};

// A line for each source, the totals, and the causes: those that touch the most sources first.
std::string summarize(const std::vector<SourceOutcome>& outcomes);

} // namespace cuport::driver
