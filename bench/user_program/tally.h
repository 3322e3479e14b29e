// Turns the runs of a program into measurements: one for each kernel and side, and one for the sum.
//
// This is where sides are made comparable or are kept from being compared. Kernels are paired by
// name, what is wrong loses its figure, and what is not like for like gets a label.
#pragma once

#include "bench/user_program/run_log.h"
#include "module/module.h"

#include <span>

namespace cuport::bench {

// What checking said of one kernel or routine.
struct Finding {
  enum class Verdict : std::uint8_t { Right, Unchecked, Wrong };

  std::string symbol; // As the ported program spells it.
  Verdict verdict = Verdict::Right;
  std::string reason;
};

struct Findings {
  std::vector<Finding> all;
  std::string why_others_unchecked = "the original did not launch it";

  bool has_wrong() const;
};

struct SideRuns {
  std::string id;
  bool is_ported = false;
  double compile_seconds = 0;
  RunLog warm_up; // It gives the time spent on building, and no other.
  std::vector<RunLog> timed;
  std::string failure; // The side then has no figures.
};

struct Subject {
  std::string name;
  Pairs problem;
  std::span<const module::Module> modules;
};

bool has_fast_math(std::span<const module::Module> modules);

// The time in kernels and routines.
double device_seconds(const RunLog& run);

std::vector<Measurement> tally(const Subject& subject, std::span<const SideRuns> sides,
                               const Findings& findings);

} // namespace cuport::bench
