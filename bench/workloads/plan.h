// Turns what the user asked for into a list of cases.
//
// The axes that were named are crossed with each other. Crossing the others' defaults too would
// take hours, so each is swept alone while the rest stay at their first value, and the size at its
// last.
#pragma once

#include "bench/workloads/workload.h"

namespace cuport::bench {

struct Choice {
  std::vector<std::string> workloads, variants; // None for all.
  Pairs axes;                                   // A name may repeat, and a value may hold commas.
  bool quick = false, on_cpu = false;
  bool full = false; // Cross the defaults too.
};

struct Entry {
  const Variant* variant;
  Pairs problem, launch;
};

struct Case {
  const Workload* workload;
  Pairs values;
  bool is_headline;           // No axis is away from where the sweeps start.
  std::vector<Entry> entries; // Without those that an earlier case has.
};

// Throws BadValue, and whatever reading a user's file throws.
std::vector<Case> plan(const Choice& choice);

// For --list.
std::string workloads_text();

} // namespace cuport::bench
