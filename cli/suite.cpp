#include "cli/suite.h"

#include "bench/machine/host.h"
#include "bench/results/text.h"
#include "bench/suite/draft/draft.h"
#include "bench/suite/run.h"
#include "bench/suite/table.h"
#include "cli/bench.h"
#include "cli/status.h"

#include <CLI/App.hpp>

#include <iostream>

namespace cuport::cli {
namespace {

struct SuiteOptions {
  suite::Settings settings;
  std::string init, device;
  std::vector<std::string> axes;
  bool lists = false;
};

int write_draft(const SuiteOptions& options) {
  namespace fs = std::filesystem;
  const std::string file = options.settings.file.empty() ? "suite.toml" : options.settings.file;
  if (std::error_code error; fs::is_regular_file(file, error) && !fs::is_empty(file))
    throw std::runtime_error("'" + file + "' exists; name a new file after the folder");
  const suite::Watch watch;
  support::OutputFile output(file);
  try {
    const suite::Draft draft =
        suite::draft_suite(watch, options.init, fs::absolute(file).parent_path());
    output.write(draft.text);
    output.commit();
    if (file != "-")
      std::cerr << "Drafted " << draft.programs << (draft.programs == 1 ? " program" : " programs")
                << " in " << file << ". Check their inputs and sizes, then run it.\n";
  } catch (const bench::Interrupted&) {
    return kCannotRun;
  }
  return kSuccess;
}

suite::Settings settings_of(const SuiteOptions& options) {
  suite::Settings settings = options.settings;
  if (settings.file.empty())
    throw std::runtime_error("name a suite's file, or draft one with --init FOLDER");
  if (std::error_code error; std::filesystem::equivalent(settings.file, settings.json, error))
    throw std::runtime_error("'" + settings.json +
                             "' is the suite; choose another file for the results");
  if (!settings.arch.empty() && !suite::is_arch(settings.arch))
    throw std::runtime_error("--arch is native, keep, or one of nvcc's such as sm_90");
  for (const std::string& text : options.axes) {
    const std::size_t equals = text.find('=');
    if (equals == text.npos) throw std::runtime_error("--axis takes NAME=VALUE, such as size=1024");
    const std::string name = text.substr(0, equals), value = text.substr(equals + 1);
    auto axis = std::ranges::find(settings.axes, name, &suite::Axes::value_type::first);
    if (axis == settings.axes.end()) axis = settings.axes.insert(axis, {name, {}});
    if (std::ranges::count(axis->second, value) == 0) axis->second.push_back(value);
  }
  settings.rank = bench::find_rank();
  return settings;
}

int time_suite(const suite::Settings& settings, const std::vector<suite::Case>& cases) {
  // More ranks than programs.
  if (cases.empty()) return kSuccess;
  const suite::Machine machine =
      suite::find_machine(settings.rank, settings.wants_cuda, settings.times_together);
  const suite::Watch watch; // It must outlive the files' drafts.
  BenchOutput output({.json = settings.json}, settings.rank);
  bench::Results results = bench::start_results(settings.command);
  results.sides = machine.sides;
  results.method = suite::method_of(settings);
  if (settings.rank)
    std::tie(results.rank, results.ranks) = std::pair(settings.rank->rank, settings.rank->size);

  // Ranks share a terminal, so each prints all at once.
  std::string unprinted;
  const auto show = [&](const std::string& text) {
    unprinted += text;
    if (!settings.rank) output.print(std::exchange(unprinted, ""));
  };
  show(suite::opening_text(results));
  suite::run_suite(
      watch, settings, machine, cases,
      [&](const bench::Results& part) { show(suite::case_text(part, settings.only_builds)); },
      results);
  const int status = output.finish(results);
  output.print(unprinted + suite::closing_text(results, cases.size()));
  // A launcher ends every rank when one fails.
  if (settings.rank) return output.is_saved() ? kSuccess : kCannotRun;
  return results.interrupted && status == kSuccess ? kCannotRun : status;
}

int run_suite_command(const SuiteOptions& options) {
  if (!options.init.empty()) return write_draft(options);
  const suite::Settings settings = settings_of(options);
  std::vector<suite::Case> cases;
  try {
    cases = suite::chosen_cases(settings);
  } catch (const suite::BadSuite& error) {
    std::cerr << "cuport: error: " << error.what() << '\n';
    return kRefused;
  }
  if (options.lists) {
    for (const suite::Case& each : cases) std::cout << bench::line(each.title());
    return kSuccess;
  }
  if (!options.device.empty()) setenv("CUPORT_DEVICE", options.device.c_str(), 1);
  return time_suite(settings, cases);
}

void add_suite_choices(CLI::App& command, SuiteOptions& options) {
  suite::Settings& settings = options.settings;
  const auto add = [&](const char* name, auto& value, const char* type, const char* help) {
    return command.add_option(name, value, help)->type_name(type)->allow_extra_args(false);
  };
  add("file", settings.file, "FILE", "The suite, in TOML");
  add("--init", options.init, "FOLDER", "Draft FILE (suite.toml) from the programs under it");
  add("--json", settings.json, "FILE", "Keep the results, for 'cuport report'");
  command.add_flag("--list", options.lists, "Check the file and list its cases");
  add("--only", settings.only, "LIST", "Only these programs; * and ? may stand in a name")
      ->delimiter(',');
  add("--skip", settings.skip, "LIST", "Not these")->delimiter(',');
  add("--axis", options.axes, "NAME=VALUE", "In place of the file's values; may be repeated");
  add("--device", options.device, "N|NAME", "As CUPORT_DEVICE");
  add("--arch", settings.arch, "ARCH", "In place of the file's 'arch'");
  add("--keep", settings.keep, "FOLDER", "Build and run there, and keep the copies and logs");
  command.add_flag("--fresh", settings.is_fresh, "Take nothing over from a run that was stopped");
  command
      .add_flag("--resume", settings.resumes_whole,
                "Take over what is timed and unchanged in the --json file")
      ->excludes("--fresh")
      ->needs("--json");
  command.add_flag("--each", settings.runs_all_on_each, "Under mpirun or srun, each rank runs all");
  command.add_flag("--together", settings.times_together, "Ranks of one host time at once");
}

void add_suite_bounds(CLI::App& command, suite::Settings& settings) {
  const char* const group = "How much to do";
  const auto add = [&](const char* name, auto& value, const char* type, double least,
                       const char* help) {
    command.add_option(name, value, help)
        ->type_name(type)
        ->check(CLI::Range(least, 1e6).description(""))
        ->group(group);
  };
  const auto add_switch = [&](const char* name, bool& value, const char* help) {
    command.add_flag_callback(name, [&value] { value = !value; }, help)->group(group);
  };
  constexpr double kBrief = 0.001;
  add("--runs", settings.method.runs, "N", 1, "Warm runs for each clock and side (5)");
  add("--first-runs", settings.method.first_runs, "N", 0, "Runs with empty caches (3)");
  add("--seconds", settings.method.seconds, "SECONDS", kBrief, "Repeat a side for no longer");
  add("--timeout", settings.timeout, "SECONDS", kBrief, "The limit for one run, over the file's");
  add("--verify-timeout", settings.verify_timeout, "SECONDS", kBrief, "And for verifying a case");
  add("--stop-after", settings.stop_after, "SECONDS", kBrief, "Stop then, as on an interrupt");
  add("-j,--jobs", settings.jobs, "N", 1, "Builds at once (one for each processor)");
  add("--verify-jobs", settings.verify_jobs, "N", 1, "Programs verified at once (1)");
  add_switch("--no-kernels", settings.method.times_kernels, "Halve the runs: time no kernels");
  add_switch("--no-check", settings.checks, "Time programs unverified");
  add_switch("--no-cuda", settings.wants_cuda, "Do as if there were no nvcc");
  add_switch("--build-only", settings.only_builds, "Give each compiler's time and memory");
}

} // namespace

void add_suite(CLI::App& app, const std::vector<std::string>& arguments, int& status) {
  const auto options = std::make_shared<SuiteOptions>();
  CLI::App& command = *app.add_subcommand("suite", "Build, verify and time a suite of programs");
  add_suite_choices(command, *options);
  add_suite_bounds(command, options->settings);
  command.footer("A run that is interrupted goes on from there when it is started again.\n"
                 "Exit status: 0 all were timed, 1 one differs or the file has a mistake,\n"
                 "2 one failed, or the job could not run.\n\n"
                 "Examples:\n  cuport suite --init benchmarks\n"
                 "  cuport suite suite.toml --json h100.json");
  command.callback([options, &arguments, &status] {
    options->settings.command = arguments;
    options->settings.command.insert(options->settings.command.begin(), "cuport");
    status = run_suite_command(*options);
  });
}

} // namespace cuport::cli
