// The built-in benchmark from start to end: finds the sides, measures their rooflines, and then
// checks and times each case of each workload.
#pragma once

#include "bench/machine/fleet.h"
#include "bench/measure/interruption.h"
#include "bench/measure/sampling.h"

#include <stdexcept>

namespace cuport::bench {

struct Settings {
  std::vector<std::string> workloads, variants; // None for all.
  Pairs axes;
  std::vector<std::string> sides; // APIs. One may come twice.
  bool quick = false, full = false, cold = false;
  Sampling sampling;
  double limit = 0;    // Skip what is expected to take more seconds than this for a run.
  double power = 0;    // Seconds of load for each reading.
  double duration = 0; // Seconds for which each workload's fastest variant is held.
  std::optional<Rank> rank;
};

// A user's file is broken.
struct RefusedInput : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Observer {
  std::function<void(const std::string& doing)> progress;
  std::function<void()> sides_known;
  std::function<void(const std::string& workload)> workload_done;
};

// Adds to `results` as it goes, and marks them if it is interrupted. Throws before anything is
// measured if the settings or the machine allow no run.
void run_benchmark(const Settings& settings, const Interruption& interruption,
                   const Observer& observer, Results& results);

// For flags and help. These ask a worker, and throw if there is none.
struct AxisFlag {
  std::string name, help;
};
std::vector<AxisFlag> axis_flags();
std::string workloads_listing();

} // namespace cuport::bench
