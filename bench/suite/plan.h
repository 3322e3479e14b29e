// What a run of a suite is to do on this machine: which cases, built in which groups.
#pragma once

#include "bench/suite/file/suite.h"
#include "bench/suite/timing.h"

namespace cuport::suite {

struct Settings {
  Words command; // For the record.
  std::string file, json;
  std::string keep; // A folder for the copies and logs, which then stay.
  Words only, skip; // The shell's patterns, for names and titles.
  Axes axes;        // In place of the file's values.
  std::string arch;
  std::optional<double> timeout, verify_timeout, stop_after;
  Method method;
  int jobs = 0, verify_jobs = 1;
  bool checks = true, wants_cuda = true, only_builds = false;
  bool is_fresh = false, resumes_whole = false;
  std::optional<bench::Rank> rank;
  bool runs_all_on_each = false, times_together = false;
};

// Those that the settings choose and that fall to this rank. Throws BadSuite, and
// std::runtime_error for a pattern that chooses nothing.
std::vector<Case> chosen_cases(const Settings& settings);

// Runs of cases that one build serves.
std::vector<std::span<const Case>> units_of(std::span<const Case> cases);

// The same on every machine that has the same sources.
std::string source_hash_of(const Case& subject, const FileSet& files);
// Changes with anything that could change the case's result.
std::string key_of(const Case& subject, const FileSet& files, const Settings& settings,
                   const Machine& machine);

// The settings that change what a time means.
Pairs method_of(const Settings& settings);

} // namespace cuport::suite
