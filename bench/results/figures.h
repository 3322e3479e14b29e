// What follows from the measurements: rates, ratios, shares of the roofline, means and crossovers.
//
// A figure that cannot be given is zero or absent. Pointers lead into the Results.
#pragma once

#include "bench/results/results.h"

namespace cuport::bench {

// No difference under this is called real: two processes place their memory differently.
constexpr double kLeastNoise = 0.01;

struct Ratio {
  double speed = 0; // The other's time over this one's, so above 1 this one is faster.
  double noise = 0; // As a share of `speed`.
  bool within_noise = false;
};

Ratio ratio_of(const Timing& time, const Timing& other);

// The time of a program's kernel under OpenCL, as it is to be set against CUDA's.
Timing with_event_overhead(const Measurement& kernel);

// The timer may have added over 2%. Such times enter every mean, and get one of their own too.
bool is_too_short(const Timing& time);

// For one run. Zero where power was not read.
double joules_of(const Measurement& measurement);

// The two sides whose kernels are compared: CUDA and OpenCL, or one of them and itself. Null if
// there are not so many, or if that one was skipped.
const Side* reference_side(const Results& results);
const Side* compared_side(const Results& results);
bool same_hardware(const Device& one, const Device& other);

struct Figures {
  double rate = 0;                  // In work.unit.
  double gflops = 0, gigabytes = 0; // Each second.
  double roofline_share = 0;        // Above 1 if the data stayed in a cache.
  bool memory_bound = false;
  double gflops_per_watt = 0, rate_per_watt = 0;
  double slowdown = 0; // Of a held load: the share of its first speed that it had lost at the end.

  const Measurement* reference = nullptr; // What it is compared with, on the reference side.
  std::optional<Ratio> to_reference, to_reference_with_transfers;
  const Measurement* cpu = nullptr; // The fastest baseline for the same problem.
  std::optional<Ratio> to_cpu, to_cpu_with_transfers;
};

// One for each measurement, in the same order.
std::vector<Figures> figures_of(const Results& results);

// Geometric means of the compared side's speed over the reference's, for Role::Kernel.
struct WorkloadMean {
  std::string workload;
  int count = 0;
  double speed = 0;
  double speed_at_largest = 0; // Of the size at which launching matters least.
  const Measurement* slowest = nullptr;
  double slowest_speed = 0;
};
struct GroupMean {
  std::size_t count = 0;
  double speed = 0;
};
struct Means {
  std::vector<WorkloadMean> workloads;
  double speed = 0, speed_at_largest = 0; // Each workload counts once.
  GroupMean short_kernels, other_kernels; // Each kernel counts once.
};
Means means_of(const Results& results);

// Where a side's fastest variant overtakes the fastest baseline, in a sweep over sizes.
struct Crossover {
  std::string workload, side;
  Pairs problem; // Without the size.
  // The smallest size from which the device wins, beyond the noise, at every size that both ran.
  // Empty if it does not win at the largest.
  std::string size, size_with_transfers;
  std::string smallest, largest; // That both ran.
};
std::vector<Crossover> crossovers_of(const Results& results);

} // namespace cuport::bench
