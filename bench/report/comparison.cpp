#include "bench/report/comparison.h"

#include "bench/report/words.h"
#include "bench/results/interval.h"
#include "support/statistics.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <functional>

namespace cuport::bench {
namespace {

using Warnings = std::vector<std::string>;

// The program's name, or nothing for the built-in workloads. Suites are all of one kind.
std::string program_of(const Results& results) {
  if (!results.programs.empty()) return "/";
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
  // A program whose sources differ gets no ratio at all.
  if (program_of(files[0]->results).empty())
    warn_if_differs(warnings, files, "the source hashes", [](auto& of) { return of.source_hash; });
  warn_if_differs(warnings, files, "cuport's versions", [](auto& of) { return of.cuport; });
  // A suite's method says only how many runs there were, and which steps were left out.
  if (files[0]->results.programs.empty())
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
  speeds_.push_back(ratio.speed);
  noises_.push_back(ratio.noise);
}

Ratio MeanRatio::mean() const {
  if (noises_.empty()) return {};
  return ratio_of({.median = 1, .spread = support::median(noises_)},
                  {.median = estimate_mean(speeds_).value});
}

MeanRatio WorkloadRatios::overall() const {
  MeanRatio all;
  for (const auto& [name, ratios] : workloads) all.add(ratios.mean());
  return all;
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
  return warnings;
}

} // namespace cuport::bench
