// Who leads, and by how much against each of the others.
//
// Devices are compared in pairs, each on all that the two have in common, so one that ran few
// programs costs the others nothing. The leader wins the most pairs. A card that ran under both
// APIs competes with other devices under CUDA, as its owner would use it; its OpenCL figures are
// given as well.
#pragma once

#include "bench/report/verdict/duel.h"

namespace cuport::bench {

struct Rival {
  const Entrant* entrant = nullptr;
  bool is_in_verdict = false; // It stands for its device.
  std::map<Measure, Leads> leads;
  std::map<Measure, Outcome> outcomes;
  Outcome for_price;
  // By the measure that decides: on the tasks that every entrant did, and on the two kinds of
  // kernel.
  Outcome on_common, on_short, on_long;
};

struct Standing {
  const Entrant* leader = nullptr;    // Null if no device was measured.
  std::vector<Rival> rivals;          // Those of the verdict first, and the closest of them first.
  Measure measure = Measure::Kernels; // Whole runs decide only where no kernels can be compared.
  std::set<std::string> programs;     // All that any entrant tried.
  bool has_programs = false;          // And not only built-in workloads.
  bool is_one_device = false;

  std::string noun() const { return has_programs ? "program" : "workload"; }
};

Standing standing_of(std::span<const Entrant> entrants);

// The programs for which an entrant has a figure.
std::set<std::string> timed_programs(const Entrant& entrant, Measure measure);

} // namespace cuport::bench
