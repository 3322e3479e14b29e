// Turns what became of one case into its part of a results file: a Program, and measurements.
#pragma once

#include "bench/suite/verdict.h"

#include <array>

namespace cuport::suite {

// The key of a result that a run which resumes must not take over.
constexpr const char* kPassingKey = "none";
// A cause that starts so is nobody's failure.
constexpr const char* kSkipped = "skipped: ";
constexpr const char* kOnlyBuilt = "skipped: --build-only";
constexpr const char* kOtherDiffers = "skipped: the two sides differ";

// How far a case came before its timing.
struct Prepared {
  const Case& subject;
  std::string unit_folder;
  const Build& build;
  const Verdict& verdict;
};

struct Clock {
  std::vector<double> first, warm;
};

// All that one side has found.
struct Outcome {
  bool is_tried = false;
  Fault fault, clock_fault;
  Clock kernels, run;
  std::vector<std::pair<std::string, Clock>> own; // In the order of the output.
  bench::SideRuns logs;
  std::set<std::string> labels;
  std::vector<double> watts;

  bool can_run() const { return is_tried && !fault; }
};
using Outcomes = std::array<Outcome, 2>;

// With the faults of building and verifying.
Outcomes outcomes_before_runs(const Prepared& prepared);

bench::Results results_of(const Machine& machine, const Prepared& prepared, Outcomes outcomes);
// For a case that is not to run. `why` stands for any side that has no fault of its own.
bench::Results untimed_results(const Machine& machine, const Prepared& prepared, const Fault& why);

} // namespace cuport::suite
