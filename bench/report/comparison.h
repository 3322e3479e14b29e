// Sets results files against each other. figures.h compares the sides within one.
#pragma once

#include "bench/results/figures.h"

#include <compare>
#include <map>
#include <span>

namespace cuport::bench {

struct File {
  std::string name; // Short, and unlike the others'.
  Results results;
  bool is_share = false; // One rank's part of a suite whose programs were shared out.
  bool is_apart = false; // It is a machine of its own, whatever else ran on that one.
};

// Names for these paths: their stems, where those differ.
std::vector<std::string> short_names(const std::vector<std::string>& paths);

// What two measurements must share to be compared.
struct Case {
  std::string workload, variant;
  Pairs problem, launch;

  explicit Case(const Measurement& of)
      : workload(of.workload), variant(of.variant), problem(of.problem), launch(of.launch) {}
  auto operator<=>(const Case&) const = default;
};

// Gathers ratios into their geometric mean. Its noise is their median noise.
class MeanRatio {
public:
  void add(const Ratio& ratio);
  int count() const { return static_cast<int>(noises_.size()); }
  Ratio mean() const;

private:
  std::vector<double> speeds_, noises_;
};

struct WorkloadRatios {
  std::map<std::string, MeanRatio> workloads;
  MeanRatio overall() const; // Each workload counts once.
};

// Whole sentences on why figures in these files should not be taken at face value.
std::vector<std::string> warnings_of(std::span<const File> files);

} // namespace cuport::bench
