#include "cli/bench_program.h"

#include "bench/machine/host.h"
#include "bench/results/table.h"
#include "bench/user_program/program.h"

#include <algorithm>
#include <filesystem>

namespace cuport::cli {
namespace {

void refuse_workloads_flags(const BenchOptions& options) {
  const std::pair<bool, std::string> flags[] = {
      {options.full, "full"},
      {options.cold, "cold"},
      {options.limit.has_value(), "limit"},
      {options.power.has_value(), "power"},
      {options.duration > 0, "duration"},
      {!options.variants.empty(), "variant"},
      {!options.axes.empty(), options.axes.empty() ? "" : options.axes.front().first}};
  for (const auto& [is_given, name] : flags)
    if (is_given)
      throw std::runtime_error(
          "--" + name + " is for the built-in workloads; a program's own arguments go after '--'");
  if (options.sides.size() > 2 || std::ranges::count(options.sides, "cpu") > 0)
    throw std::runtime_error("for a program, --sides takes one or two of cuda and opencl");
}

void refuse_inputs_as_outputs(const BenchOptions& options) {
  std::error_code ignored;
  for (const std::string& output : {options.json, options.csv})
    for (const auto* words : {&options.words, &options.after_dashes})
      for (const std::string& word : *words)
        if (std::filesystem::equivalent(word, output, ignored))
          throw std::runtime_error("'" + output +
                                   "' is an input; choose another file for the results");
}

bench::ProgramSettings program_settings(const BenchOptions& options) {
  bench::ProgramSettings settings{.words = options.words,
                                  .sides = options.sides,
                                  .checks = !options.no_check,
                                  .sampling = sampling_of(options),
                                  .rank = bench::find_rank()};
  if (!options.after_dashes.empty())
    settings.arguments.assign(options.after_dashes.begin() + 1, options.after_dashes.end());
  if (settings.sides.empty()) settings.sides = {"cuda", "opencl"};
  // A sample is a whole run here.
  settings.sampling.seconds = options.seconds.value_or(options.quick ? 0 : 10);
  return settings;
}

} // namespace

bool names_program(const BenchOptions& options) {
  const auto is_path = [](const std::string& word) {
    return !word.starts_with('-') && word.find_first_of("./") != std::string::npos;
  };
  if (options.words.empty()) return false;
  const std::string& first = options.words.front();
  if (first.starts_with('-') || is_path(first)) return std::ranges::any_of(options.words, is_path);
  // A workload goes before a program of the same name.
  return std::filesystem::is_regular_file(first) &&
         ('\n' + bench::workloads_listing()).find('\n' + first + ": ") == std::string::npos;
}

int bench_program(const BenchOptions& options) {
  refuse_workloads_flags(options);
  refuse_inputs_as_outputs(options);
  const bench::ProgramSettings settings = program_settings(options);
  std::optional<bench::Interruption> interruption; // It must outlive the files' drafts.
  BenchOutput output(options, settings.rank);
  bench::Results results = bench::start_results(options.command);
  bench::time_program(settings, interruption, results);
  output.print(bench::results_text(results));
  return output.finish(results);
}

} // namespace cuport::cli
