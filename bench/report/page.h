// The report: one HTML file that holds its data, its scripts and Chart.js, and loads nothing.
//
// All arithmetic is done in C++; the scripts in page/ only lay it out. Users' text
// reaches the page as JSON, and the scripts put it in text nodes, so it is never markup.
#pragma once

#include "bench/report/merge.h"

namespace cuport::bench {

struct Report {
  std::string html;
  std::string summary; // The verdict and what is left out, as lines for a terminal.
  std::vector<std::string> warnings;
};

Report make_report(const Merged& merged);

} // namespace cuport::bench
