// One entrant against another, on the tasks that both did with the same sources and the same
// work.
//
// A program's figure is the geometric mean over its problems, and a built-in workload's over its
// kernels and sizes. Each then counts once in the mean of all, however short its kernels are.
#pragma once

#include "bench/report/entrant.h"
#include "bench/results/interval.h"

#include <set>

namespace cuport::bench {

enum class Measure : std::uint8_t { Kernels, WithTransfers, WholeRun, FirstRun, OwnClock, Energy };
constexpr Measure kMeasures[] = {Measure::Kernels,  Measure::WithTransfers, Measure::WholeRun,
                                 Measure::FirstRun, Measure::OwnClock,      Measure::Energy};
std::string title_of(Measure measure); // "Kernel time"

// What an attempt took, in seconds or joules, by the names of its clocks. Only a program's own may
// be several.
std::map<std::string, Timing> readings_of(const Attempt& attempt, Measure measure);

// What is not like for like in it.
std::set<std::string> labels_of(const Attempt& attempt);

// Why two attempts at one task cannot be compared, and the particulars. Empty if they can.
std::pair<std::string, std::string> obstacle_between(const Attempt& one, const Attempt& other);

struct Lead {
  Ratio ratio;           // Above 1, the first entrant is the faster.
  bool is_short = false; // OpenCL's timer may have added over 2% to one side alone.
};
using Leads = std::map<Task, Lead>;

Leads leads_of(const Entrant& one, const Entrant& other, Measure measure);

struct Outcome {
  Estimate speed;
  std::size_t programs = 0;
  // Whether its interval leaves out 1. One program has none, and is judged by its noise.
  bool is_clear = false;
  double noise = 0;

  Outcome times(double factor) const;
};

Outcome outcome_of(const Leads& leads);

} // namespace cuport::bench
