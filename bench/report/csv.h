// Results for a spreadsheet: a row for each measurement, with its device and its figures.
//
// A spreadsheet runs a cell that looks like a formula, and rewrites one that looks like a number or
// a date. A name of either kind gets an apostrophe in front, so it stays text.
#pragma once

#include "bench/results/results.h"

namespace cuport::bench {

std::string csv_header();
std::string csv_rows(const Results& results);
inline std::string to_csv(const Results& results) { return csv_header() + csv_rows(results); }

} // namespace cuport::bench
