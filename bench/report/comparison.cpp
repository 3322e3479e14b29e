#include "bench/report/comparison.h"

#include "bench/report/words.h"
#include "support/statistics.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <functional>
#include <set>

namespace cuport::bench {
namespace {

using Warnings = std::vector<std::string>;

// The program's name, or nothing for the built-in workloads.
std::string program_of(const Results& results) {
  for (const Measurement& each : results.measurements)
    if (each.role == Role::Program) return each.workload;
  return "";
}

const Side* side_of_api(const Results& results, const std::string& api) {
  for (const Side& side : results.sides)
    if (side.api == api && side.skipped.empty()) return &side;
  return nullptr;
}

// A file for which `value` gives nothing has no say.
void warn_if_differs(Warnings& warnings, const std::vector<const File*>& files,
                     const std::string& what,
                     const std::function<std::optional<std::string>(const Results&)>& value) {
  std::map<std::string, std::vector<std::string>> names;
  for (const File* file : files)
    if (const auto found = value(file->results)) names[*found].push_back(file->name);
  if (names.size() < 2) return;
  std::vector<std::string> parts;
  for (const auto& [found, holders] : names)
    parts.push_back((found.empty() ? "none" : "'" + found + "'") + " (" + first_few(holders) + ")");
  warnings.push_back("Not comparable: " + what + " differ: " + first_few(parts) + ".");
}

void warn_of_settings(Warnings& warnings, const std::vector<const File*>& files) {
  warn_if_differs(warnings, files, "the source hashes", [](auto& of) { return of.source_hash; });
  warn_if_differs(warnings, files, "cuport's versions", [](auto& of) { return of.cuport; });
  warn_if_differs(warnings, files, "the methods", [](auto& of) { return joined(of.method); });
  for (const std::string api : {"cuda", "opencl", "cpu"}) {
    const auto of_side = [&](const std::string& what, std::string (*value)(const Side&)) {
      warn_if_differs(warnings, files, "the " + api + " sides' " + what, [&](const Results& of) {
        const Side* const side = side_of_api(of, api);
        return side ? std::optional(value(*side)) : std::nullopt;
      });
    };
    of_side("flags", [](const Side& side) { return side.flags; });
    of_side("labels", [](const Side& side) { return joined(side.labels); });
  }
}

void warn_of_strangers(Warnings& warnings, std::span<const File> files) {
  const auto is_timed = [](const Measurement& each) { return each.status == Status::Ok; };
  std::map<Case, std::set<const File*>> holders;
  for (const File& file : files)
    for (const Measurement& each : file.results.measurements)
      if (is_timed(each)) holders[Case(each)].insert(&file);
  std::vector<std::string> alone;
  for (const File& file : files) {
    const auto is_shared = [&](const Measurement& each) {
      return is_timed(each) && holders.at(Case(each)).size() > 1;
    };
    if (std::ranges::none_of(file.results.measurements, is_shared)) alone.push_back(file.name);
  }
  if (files.size() > 1 && !alone.empty()) {
    warnings.push_back("Not comparable: no other file has the workloads, sizes or arguments of " +
                       first_few(alone) + ".");
  }
}

bool has_status(const Results& results, Status status) {
  return std::ranges::any_of(results.measurements,
                             [&](const Measurement& each) { return each.status == status; });
}

bool is_noisy(const Results& results) {
  int balance = 0;
  for (const Measurement& each : results.measurements)
    if (each.status == Status::Ok) balance += each.time.spread > 0.1 ? 1 : -1;
  return balance > 0;
}

bool spans_devices(const Results& results) {
  const Side *reference = reference_side(results), *compared = compared_side(results);
  return reference && compared && !same_hardware(reference->device, compared->device);
}

} // namespace

std::vector<std::string> short_names(const std::vector<std::string>& paths) {
  std::map<std::string, int> stems, seen;
  for (const std::string& path : paths) ++stems[std::filesystem::path(path).stem()];
  std::vector<std::string> names;
  for (const std::string& path : paths) {
    const std::string stem = std::filesystem::path(path).stem();
    const int repeats = seen[path]++;
    names.push_back((stems[stem] == 1 ? stem : path) +
                    (repeats == 0 ? "" : " (" + std::to_string(repeats + 1) + ")"));
  }
  return names;
}

void MeanRatio::add(const Ratio& ratio) {
  if (ratio.speed <= 0 || !std::isfinite(ratio.speed)) return;
  log_sum_ += std::log(ratio.speed);
  noises_.push_back(ratio.noise);
}

Ratio MeanRatio::mean() const {
  if (noises_.empty()) return {};
  return ratio_of({.median = 1, .spread = support::median(noises_)},
                  {.median = std::exp(log_sum_ / count())});
}

MeanRatio WorkloadRatios::overall() const {
  MeanRatio all;
  for (const auto& [name, ratios] : workloads) all.add(ratios.mean());
  return all;
}

WorkloadRatios compare_sides(const Results& results, const Side& side, const Results& base_results,
                             const Side& base) {
  const auto counts = [&](const Measurement& each, const Side& owner) {
    if (side.api != base.api && owner.api == "opencl" && is_too_short(with_event_overhead(each)))
      return false;
    return each.side == owner.id && each.status == Status::Ok && each.role == Role::Kernel;
  };
  std::map<Case, Timing> base_times;
  for (const Measurement& each : base_results.measurements)
    if (counts(each, base)) base_times.emplace(each, each.time);
  WorkloadRatios ratios;
  for (const Measurement& each : results.measurements) {
    const auto found = counts(each, side) ? base_times.find(Case(each)) : base_times.end();
    if (found != base_times.end())
      ratios.workloads[each.workload].add(ratio_of(each.time, found->second));
  }
  return ratios;
}

std::vector<std::string> warnings_of(std::span<const File> files) {
  Warnings warnings;
  const auto warn_where = [&](bool (*holds)(const Results&), const std::string& before,
                              const std::string& after) {
    std::vector<std::string> names;
    for (const File& file : files)
      if (holds(file.results)) names.push_back(file.name);
    if (!names.empty()) warnings.push_back(before + first_few(names) + after);
  };
  warn_where([](auto& of) { return has_status(of, Status::Wrong); }, "Wrong results in ",
             ". They have no figures.");
  warn_where([](auto& of) { return has_status(of, Status::Failed); }, "Failed runs in ",
             ". They have no figures.");
  warn_where([](auto& of) { return of.interrupted; }, "Interrupted, and so incomplete: ", ".");
  warn_where(is_noisy, "Most times in ", " spread by over 10%. The machine may have been busy.");
  warn_where(spans_devices, "The two sides ran on different devices in ",
             ", so their ratio compares the hardware too.");

  std::map<std::string, std::vector<const File*>> by_program;
  for (const File& file : files) by_program[program_of(file.results)].push_back(&file);
  for (const auto& [program, alike] : by_program) warn_of_settings(warnings, alike);
  warn_of_strangers(warnings, files);
  return warnings;
}

} // namespace cuport::bench
