// The rows of the one chart of all programs.
#pragma once

#include "bench/report/verdict/standing.h"

namespace cuport::bench {

// All of a row's figures are for the same problems. So a program gets more than one row where the
// rivals did different problems of it.
struct ChartRow {
  std::string title;
  std::vector<Ratio> leads; // One for each rival. The speed is zero where there is no figure.
  double seconds = 0;       // Instead of those, where the leader has no rival.
  std::set<std::string> labels;
};

// The largest first, and those with no figure last. Empty if none has a figure.
std::vector<ChartRow> chart_of(const Standing& standing, Measure measure);

} // namespace cuport::bench
