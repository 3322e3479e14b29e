// The report: one HTML file that holds its data, its scripts and Chart.js, and loads nothing.
//
// All arithmetic is done here and in figures.h; the scripts in page/ only lay it out. Users' text
// reaches the page as JSON, and the scripts put it in text nodes, so it is never markup.
#pragma once

#include "bench/report/comparison.h"

namespace cuport::bench {

struct Report {
  std::string html;
  std::vector<std::string> warnings; // Those at the top of the page.
};

Report make_report(std::span<const File> files);

} // namespace cuport::bench
