#include "cli/bench.h"

#include "bench/machine/host.h"
#include "bench/report/csv.h"
#include "bench/results/json.h"
#include "bench/results/table.h"
#include "cli/status.h"
#include "support/progress.h"

#include <algorithm>
#include <filesystem>
#include <iostream>
#include <set>

namespace cuport::cli {
namespace {

std::vector<std::string> sides_of(const BenchOptions& options) {
  if (options.sides.empty()) return {"cuda", "opencl", "cpu"};
  const auto hosts = std::count(options.sides.begin(), options.sides.end(), "cpu");
  if (hosts > 1 || std::ssize(options.sides) - hosts > 2)
    throw std::runtime_error("--sides takes at most two of cuda and opencl, and cpu once");
  return options.sides;
}

bench::Settings settings_of(const BenchOptions& options) {
  for (const std::string& word : options.words)
    if (word.starts_with('-')) throw std::runtime_error("unknown option '" + word + "'");
  if (!options.after_dashes.empty())
    throw std::runtime_error("only a program takes arguments after '--'");
  const bool names_size =
      std::any_of(options.axes.begin(), options.axes.end(),
                  [](const auto& axis) { return axis.first == "size" || axis.first == "length"; });
  return {.workloads = options.words,
          .variants = options.variants,
          .axes = options.axes,
          .sides = sides_of(options),
          .quick = options.quick,
          .full = options.full,
          .cold = options.cold,
          .sampling = sampling_of(options),
          .limit = options.limit.value_or(names_size ? 0 : 2),
          .power = options.power.value_or(options.quick ? 0 : 1),
          .duration = options.duration,
          .rank = bench::find_rank()};
}

int time_workloads(const BenchOptions& options) {
  const bench::Settings settings = settings_of(options);
  const bench::Interruption interruption; // It must outlive the files' drafts.
  BenchOutput output(options, settings.rank);
  bench::Results results = bench::start_results(options.command);
  support::Progress progress(!settings.rank || settings.rank->rank == 0);

  // Ranks share a terminal, so each prints all at once.
  std::string unprinted;
  std::set<std::string> shown;
  const auto show = [&](const std::string& part, const std::string& text) {
    if (shown.insert(part).second) unprinted += text;
    progress.clear();
    if (!settings.rank) output.print(std::exchange(unprinted, ""));
  };
  const bench::Observer observer = {
      .progress = [&](const std::string& doing) { progress.show(doing); },
      .sides_known = [&] { show("", bench::sides_text(results)); },
      .workload_done = [&](const std::string& name) { show(name, workload_text(results, name)); }};
  bench::run_benchmark(settings, interruption, observer, results);

  observer.sides_known();
  if (results.interrupted && !results.measurements.empty())
    observer.workload_done(results.measurements.back().workload);
  output.print(unprinted + bench::summary_text(results));
  return output.finish(results);
}

} // namespace

BenchOutput::BenchOutput(const BenchOptions& options, const std::optional<bench::Rank>& rank)
    : has_taken_output_(options.json == "-" || options.csv == "-") {
  const auto place_of = [](const std::string& path) {
    std::error_code error;
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path), error);
  };
  if (!options.json.empty() && !options.csv.empty() &&
      place_of(options.json) == place_of(options.csv))
    throw std::runtime_error("--json and --csv name the same file");
  const auto path_of = [&](const std::string& path) {
    std::string own = rank && path != "-" ? bench::path_for_rank(path, *rank) : path;
    std::error_code error;
    has_older_file_ |= std::filesystem::is_regular_file(own, error);
    return own;
  };
  if (!options.json.empty()) json_.emplace(path_of(options.json));
  if (!options.csv.empty()) csv_.emplace(path_of(options.csv));
}

void BenchOutput::print(const std::string& text) const {
  (has_taken_output_ ? std::cerr : std::cout) << text << std::flush;
}

int BenchOutput::finish(const bench::Results& results) {
  const auto has = [&](bench::Status status) {
    return std::any_of(results.measurements.begin(), results.measurements.end(),
                       [&](const bench::Measurement& each) { return each.status == status; });
  };
  // An older file is worth more than a run that was stopped before it had anything.
  if (results.interrupted && results.measurements.empty() && has_older_file_) return kCannotRun;

  const auto save = [&](std::optional<support::OutputFile>& file, auto text_of) {
    try {
      if (file) file->write(text_of(results));
      if (file) file->commit();
    } catch (const std::system_error& error) {
      std::cerr << "cuport: error: " << error.what() << '\n';
      is_saved_ = false;
    }
  };
  save(json_, bench::to_json);
  save(csv_, bench::to_csv);
  if (has(bench::Status::Wrong)) return kRefused;
  const bool has_run = has(bench::Status::Ok) || has(bench::Status::Skipped);
  if (results.measurements.empty() && !results.interrupted)
    std::cerr << "cuport: error: none of the chosen variants runs on these sides\n";
  return is_saved_ && has_run && !has(bench::Status::Failed) ? kSuccess : kCannotRun;
}

bench::Sampling sampling_of(const BenchOptions& options) {
  return {.enough = options.quick ? 5 : 10,
          .noise = options.noise / 100,
          .seconds = options.seconds.value_or(options.quick ? 0.05 : 0.4)};
}

int bench_workloads(const BenchOptions& options) {
  if (options.no_check) throw std::runtime_error("the built-in workloads are always checked");
  try {
    return time_workloads(options);
  } catch (const bench::RefusedInput& error) {
    std::cerr << "cuport: error: " << error.what() << '\n';
    return kRefused;
  }
}

} // namespace cuport::cli
