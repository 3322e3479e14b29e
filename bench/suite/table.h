// A suite's results as text for a terminal of 100 columns, in parts that can be printed as they
// become known.
#pragma once

#include "bench/results/results.h"

namespace cuport::suite {

// The sides, and the table's heading.
std::string opening_text(const bench::Results& results);
// `part` has one program. Its sides are those of the whole.
std::string case_text(const bench::Results& part, bool only_builds);
// The means, the counts, and what blocks the rest. `cases` is how many there were to do.
std::string closing_text(const bench::Results& results, std::size_t cases);

bool only_builds(const bench::Results& results);

} // namespace cuport::suite
