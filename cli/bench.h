// `cuport bench`: the built-in workloads, and what a user's program shares with them.
#pragma once

#include "bench/measure/run.h"
#include "support/output_file.h"

namespace cuport::cli {

struct BenchOptions {
  std::vector<std::string> command;      // The whole command line, for the record.
  std::vector<std::string> words;        // Workloads, or a program's sources and flags.
  std::vector<std::string> after_dashes; // With the dashes.
  std::vector<std::string> variants, sides;
  bench::Pairs axes;
  std::string device, json, csv;
  bool list = false, quick = false, full = false, cold = false, no_check = false;
  double noise = 0.5; // Per cent.
  std::optional<double> seconds, limit, power;
  double duration = 0;
};

// The files of --json and --csv. They are opened first, so a bad path costs no run.
class BenchOutput {
public:
  BenchOutput(const BenchOptions& options, const std::optional<bench::Rank>& rank);

  // To standard output, or to standard error if a file goes there.
  void print(const std::string& text) const;
  // Writes the files, and returns the exit status that the results call for.
  int finish(const bench::Results& results);
  bool is_saved() const { return is_saved_; }

private:
  std::optional<support::OutputFile> json_, csv_;
  bool has_taken_output_ = false, has_older_file_ = false, is_saved_ = true;
};

bench::Sampling sampling_of(const BenchOptions& options);

// Returns the exit status. Throws if the job cannot run.
int bench_workloads(const BenchOptions& options);

} // namespace cuport::cli
