#include "bench/user_program/program.h"

#include "bench/measure/backend.h"
#include "bench/results/figures.h"
#include "bench/user_program/check.h"
#include "bench/user_program/hash.h"
#include "bench/user_program/placement.h"
#include "bench/user_program/runner.h"
#include "module/serialize.h"
#include "support/progress.h"

#include <algorithm>
#include <filesystem>
#include <iostream>

namespace cuport::bench {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

bool is_source(const std::string& word) {
  const std::string extension = fs::path(word).extension();
  return !word.starts_with('-') && (extension == ".cu" || extension == ".cpp" ||
                                    extension == ".c" || extension == ".cc" || extension == ".cxx");
}

std::string spaced(const Words& words) {
  std::string text;
  for (const std::string& word : words) {
    const bool is_plain = !word.empty() && word.find(' ') == std::string::npos;
    text.append(text.empty() ? "" : " ") += is_plain ? word : "'" + word + "'";
  }
  return text;
}

// The kernels stand in for headers and macros, and for all that a built program came from.
std::string source_hash(const Words& words, const std::vector<module::Module>& modules) {
  std::string text;
  for (const std::string& word : words)
    if (is_source(word) && fs::is_regular_file(word)) text += support::read_file(word);
  for (const module::Module& module : modules)
    for (const module::Kernel& kernel : module.kernels)
      if (!kernel.forms.empty()) text += kernel.forms.back().preamble + kernel.forms.back().body;
  return hash_of(text);
}

verify::ProgramPair build(const ProgramSettings& settings) {
  using verify::Original;
  verify::PairRequest request{settings.words, {}, settings.checks ? Original::Cpu : Original::None};
  if (!settings.checks && std::ranges::count(settings.sides, "cuda") == 0)
    request.original = Original::None;
  try {
    return verify::build_pair(request);
  } catch (const std::runtime_error&) {
    if (std::ranges::any_of(settings.words, is_source)) throw;
  }
  // A built program that has no original can still be timed. Any other error comes again.
  request.fallback = Original::None;
  return verify::build_pair(request);
}

class ProgramBench {
public:
  ProgramBench(const ProgramSettings& settings, Results& results)
      : settings_(settings), results_(results), placement_(place_program(settings.rank)),
        pair_(build(settings)), runner_(settings.arguments),
        progress_(!settings.rank || settings.rank->rank == 0) {
    for (const std::string& bytes : pair_.modules) modules_.push_back(module::deserialize(bytes));
  }

  void run(std::optional<Interruption>& interruption) {
    describe_sides();
    // Before the check, which would leave no kernel to build.
    std::vector<Run> first_runs;
    for (SideRuns& side : sides_) {
      progress_.show("warming up " + side.id);
      side.warm_up = first_runs.emplace_back(run_once(side, nullptr)).log;
    }
    require_work(first_runs);
    progress_.clear();
    if (!settings_.checks)
      check_.findings.why_others_unchecked = "--no-check";
    else if (sides_.back().is_ported)
      check_ = check_program(pair_, runner_.command(pair_.original),
                             {.shows_progress = !settings_.rank});
    original_code_ = sides_.front().is_ported ? check_.exit_code : first_runs.front().status.code;
    for (std::size_t index = 0; index < sides_.size(); ++index)
      judge(sides_[index], first_runs[index]);

    sample(interruption.emplace());
    progress_.clear();
    finish();
  }

private:
  void describe_sides() {
    Words flags = settings_.words;
    const bool has_sources = std::erase_if(flags, is_source) > 0;
    for (const std::string api : {"cuda", "opencl"}) {
      for (int copy = 0; copy < std::ranges::count(settings_.sides, api); ++copy) {
        const bool is_ported = api == "opencl";
        Side& side = results_.sides.emplace_back(Side{copy == 0 ? api : api + "-2", api});
        if (!is_ported && pair_.kind != verify::Original::Cuda) {
          side.skipped = pair_.why_not_cuda;
          continue;
        }
        if (is_ported) side.device = placement_.device;
        if (has_sources)
          side.compiler = is_ported ? "cuport-cc " + results_.cuport
                                    : verify::nvcc_version(verify::find_nvcc().value());
        if (has_sources) side.flags = spaced(flags);
        side.environment = environment_of(api);
        side.labels = placement_.labels;
        if (is_ported && !edited_kernels().empty()) side.labels.emplace_back("edited kernels");
        if (has_fast_math(modules_)) side.labels.emplace_back("fast math");
        if (!has_sources && pair_.kind == verify::Original::Cuda && is_ported)
          side.labels.emplace_back("built elsewhere, with flags that are not known");
        sides_.push_back(
            {side.id, is_ported, is_ported ? pair_.ported_seconds : pair_.original_seconds});
      }
    }
    if (sides_.empty())
      throw std::runtime_error("CUDA cannot run here: " + results_.sides[0].skipped);
  }

  Run run_once(const SideRuns& side, const Interruption* interruption) {
    return runner_.run(side.is_ported ? pair_.ported : pair_.original, side.is_ported,
                       interruption);
  }

  void show_output(const std::string& heading, const Run& run) {
    progress_.clear();
    if (run.last_output.empty()) return;
    std::cerr << "cuport: " << heading << " printed last:\n"
              << run.last_output << (run.last_output.ends_with('\n') ? "" : "\n");
  }

  void require_work(const std::vector<Run>& runs) {
    for (const Run& run : runs)
      if (run.log.has_work() || run.log.processes > 0) return;
    show_output("the program", runs.back());
    throw std::runtime_error("there is nothing to time: the program launched no kernel, and " +
                             runs.back().status.describe());
  }

  // A run that went wrong costs its side all its figures.
  bool judge(SideRuns& side, const Run& run) {
    const int code = run.status.code;
    const bool is_expected =
        !side.is_ported || code == original_code_ || check_.findings.has_wrong();
    if (run.status.signal != 0 || (code != 0 && !is_expected))
      side.failure = "the program " + run.status.describe();
    else if (!run.log.problem.empty())
      side.failure = run.log.problem;
    else if (!run.log.has_work())
      side.failure = "no kernel was seen, and the program " + run.status.describe();
    if (!side.failure.empty()) {
      show_output("on " + side.id + ", the program", run);
      return false;
    }
    if (code != 0) add_label(side.id, "the program " + run.status.describe());
    for (const std::string& label : run.log.labels()) add_label(side.id, label);
    return true;
  }

  Side& side_named(const std::string& id) {
    return *std::ranges::find(results_.sides, id, &Side::id);
  }

  void add_label(const std::string& id, const std::string& label) {
    Words& labels = side_named(id).labels;
    if (std::ranges::count(labels, label) == 0) labels.push_back(label);
  }

  void sample(const Interruption& interruption) {
    std::vector<Sampler> samplers;
    for (SideRuns& side : sides_) {
      if (!side.failure.empty()) continue;
      samplers.emplace_back([&]() -> std::optional<Sample> {
        progress_.show("run " + std::to_string(side.timed.size() + 1) + " on " + side.id);
        Run run = run_once(side, &interruption);
        if (!judge(side, run)) return std::nullopt;
        return Sample{device_seconds(side.timed.emplace_back(std::move(run.log))), run.seconds};
      });
    }
    try {
      sample_interleaved(samplers, settings_.sampling);
    } catch (const Interrupted&) {
      results_.interrupted = true;
    }
  }

  void finish() {
    for (const SideRuns& side : sides_)
      if (!side.is_ported) side_named(side.id).device = side.warm_up.device;
    const Side *reference = reference_side(results_), *compared = compared_side(results_);
    if (reference && compared && !same_hardware(reference->device, compared->device))
      add_label(compared->id, "not the device that " + reference->id + " ran on");

    const auto source = std::ranges::find_if(settings_.words, is_source);
    Subject subject{fs::path(source == settings_.words.end() ? pair_.ported : *source).filename(),
                    {},
                    modules_};
    if (!settings_.arguments.empty())
      subject.problem = {{"arguments", spaced(settings_.arguments)}};
    results_.source_hash = source_hash(settings_.words, modules_);
    results_.measurements = tally(subject, sides_, check_.findings);
  }

  const ProgramSettings& settings_;
  Results& results_;
  const Placement placement_;
  const verify::ProgramPair pair_;
  Runner runner_;
  support::Progress progress_;
  std::vector<module::Module> modules_;
  std::vector<SideRuns> sides_;
  Check check_;
  int original_code_ = 0; // The port may end with it too.
};

} // namespace

void time_program(const ProgramSettings& settings, std::optional<Interruption>& interruption,
                  Results& results) {
  if (settings.rank)
    std::tie(results.rank, results.ranks) = std::pair(settings.rank->rank, settings.rank->size);
  ProgramBench(settings, results).run(interruption);
}

} // namespace cuport::bench
