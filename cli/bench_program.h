// `cuport bench prog.cu`: a user's own program.
#pragma once

#include "cli/bench.h"

namespace cuport::cli {

// Whether the words name files, and not workloads.
bool names_program(const BenchOptions& options);

// Returns the exit status. Throws if the job cannot run.
int bench_program(const BenchOptions& options);

} // namespace cuport::cli
