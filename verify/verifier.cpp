#include "verify/verifier.h"

#include "runtime_shim/include/cuport/device_services.h"
#include "support/progress.h"
#include "verify/capture/original_run.h"
#include "verify/cuda/injection.h"
#include "verify/initial_values.h"
#include "verify/kernel_table.h"
#include "verify/names/arguments.h"
#include "verify/recording/file.h"
#include "verify/replay/heap.h"

#include <algorithm>
#include <cmath>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace cuport::verify {
namespace {

using Clock = std::chrono::steady_clock;

// Goes on saying what is being waited for, since either side may take long over one launch.
class Activity {
public:
  explicit Activity(bool is_shown) : progress_(is_shown) {
    if (is_shown) thread_ = std::jthread([this](const std::stop_token& stop) { tick(stop); });
  }

  void set(std::string text) {
    const std::scoped_lock lock(mutex_);
    text_ = std::move(text);
  }

private:
  void tick(const std::stop_token& stop) {
    const Clock::time_point start = Clock::now();
    std::unique_lock lock(mutex_);
    std::condition_variable_any never;
    while (!never.wait_for(lock, stop, std::chrono::milliseconds(200),
                           [&] { return stop.stop_requested(); })) {
      const auto seconds = std::chrono::duration_cast<std::chrono::seconds>(Clock::now() - start);
      progress_.show("cuport verify: " + std::to_string(seconds.count()) + " s, " + text_);
    }
  }

  support::Progress progress_;
  std::mutex mutex_;
  std::string text_ = "running the original";
  std::jthread thread_;
};

bool is_script(const std::string& path) {
  std::string start(2, '\0');
  support::open_to_read(path).read(std::as_writable_bytes(std::span(start)), path);
  return start == "#!";
}

// Real CUDA leaves other words in memory for these. So a match counts, and a difference does not.
std::string what_only_cuda_knows(const module::Module& module, const module::Kernel& kernel,
                                 const replay::Result& result) {
  const auto has_virtual_methods = [](const module::Type& type) {
    return !type.fields.empty() && type.fields.front().name == module::kClassNumberField;
  };
  if (result.may_exchange_functions) return "it is given or stores pointers to functions";
  if (!result.is_wrong()) return "";
  if (replay::uses_service(module, kernel, CUPORT_HEAP_SYMBOL))
    return "it uses addresses in the heap";
  return std::ranges::any_of(kernel.memory.types, has_virtual_methods)
             ? "it reaches objects with virtual methods"
             : "";
}

} // namespace

struct Verifier::State {
  explicit State(Options wanted) : options(std::move(wanted)), replayer(options.limits) {}

  bool selects(const std::string& symbol) const {
    const std::vector<std::string>& patterns = options.capture.kernels;
    return patterns.empty() || std::ranges::any_of(patterns, [&](const std::string& pattern) {
             return names::selects(pattern, symbol);
           });
  }

  replay::Result check(recording::Launch& launch, const replay::Subject& subject,
                       const KernelTable& kernel_table, double seconds_taken) {
    if (const auto heap = replay::contended_heap(launch, subject, kernel_table.modules())) {
      replay::leave_out(launch, *heap);
      const std::string note =
          "what '" + subject.kernel->source_name +
          "' leaves in the heap is not compared, since several threads allocate or free";
      if (std::ranges::count(report.notes, note) == 0) report.notes.push_back(note);
    }
    const auto run = [&] {
      return replayer.check(launch, subject, kernel_table.modules(), kernel_table.matcher(),
                            seconds_taken);
    };
    if (report.reference.kind != recording::ReferenceKind::Cuda || subject.kernel == nullptr)
      return run();
    const module::Module& module = kernel_table.modules()[subject.module];
    if (replay::uses_service(module, *subject.kernel, CUPORT_LAUNCH_LIST_SYMBOL))
      return {"it launches kernels, which real CUDA does not let be recorded; use --reference cpu"};
    if (auto obstacle = names::adopt_nvcc_arguments(launch.arguments, *subject.kernel))
      return {std::move(*obstacle)};
    replay::Result result = run();
    const std::string cause = what_only_cuda_knows(module, *subject.kernel, result);
    if (cause.empty()) return result;
    return {cause + ", and real CUDA's mean nothing to the translation; use --reference cpu"};
  }

  Report check(recording::Source& source, KernelTable& kernel_table, Activity& activity,
               bool is_live) {
    report.reference = source.header().reference;
    if (file) file->start(source.header());
    for (std::uint64_t checked = 0;;) {
      const Clock::time_point start = Clock::now();
      std::optional<recording::Launch> launch = source.next();
      if (!launch) break;
      const std::chrono::duration<double> taken = Clock::now() - start;
      if (file) file->add(*launch);
      ++report.recorded;
      KernelEntry& entry = kernel_table.entry_of(launch->callee);
      if (!report.device.empty() && !entry.is_given_up && selects(launch->callee->symbol)) {
        activity.set(std::to_string(checked++) + " launches checked; now launch " +
                     std::to_string(launch->ordinal) + " of " + entry.report.name);
        entry.add(*launch, check(*launch, entry.subject, kernel_table, taken.count()));
        if (options.on_check) options.on_check(entry.report);
      }
      activity.set(std::to_string(report.recorded) +
                   (is_live ? " launches recorded; running the original" : " launches read"));
    }
    recording::End end = source.end();
    if (end.failure.empty()) end.failure = earlier_failure;
    if (file && report.recorded != 0) {
      file->finish(end);
      report.recording = options.record;
    }
    conclude(source.header(), end, kernel_table);
    if (std::ranges::any_of(report.kernels, &KernelReport::sampled_out))
      report.notes.emplace_back(
          is_live ? "launches were sampled; --all-launches checks every one"
                  : "launches were sampled; record with --all-launches to check every one");
    return std::move(report);
  }

  void conclude(const recording::Header& header, const recording::End& end,
                KernelTable& kernel_table) {
    kernel_table.conclude(end);
    report.kernels = kernel_table.reports();
    for (KernelReport& kernel : report.kernels) {
      if (selects(kernel.symbol)) continue;
      kernel.obstacle.clear();
      kernel.sampled_out = 0;
    }
    report.command = header.command;
    report.exit_code = end.exit_code;
    report.signal = end.signal;
    report.notes.insert(report.notes.end(), end.notes.begin(), end.notes.end());
    if (!end.failure.empty())
      report.problems.push_back(end.failure);
    else if (end.exit_code != 0)
      report.problems.push_back("the original exited with status " + std::to_string(end.exit_code));
    if (end.tallies.empty() && report.problems.empty())
      report.problems.emplace_back("the original launched no kernel, so nothing was checked");
    for (const std::string& pattern : options.capture.kernels)
      if (std::ranges::none_of(end.tallies, [&](const recording::Tally& tally) {
            return names::selects(pattern, tally.callee->symbol);
          }))
        report.problems.push_back("no kernel that was launched fits '" + pattern + "'");
    const auto is_checked_edit = [](const KernelReport& kernel) {
      return kernel.is_edited && kernel.status() > Status::Skipped;
    };
    if (edits && !end.tallies.empty() && std::ranges::none_of(report.kernels, is_checked_edit))
      report.problems.push_back("no kernel of " + edits->path() + " was checked");
  }

  Options options;
  replay::Replayer replayer;
  std::optional<module::EditedKernels> edits;
  std::optional<recording::FileWriter> file;
  std::string earlier_failure; // Found before the original ran.
  Report report;
};

Verifier::Verifier(Options options) : state_(std::make_unique<State>(std::move(options))) {
  State& state = *state_;
  state.report.tolerance = state.options.limits.tolerance;
  state.report.edits = state.options.edits;
  state.report.is_only_recorded = state.options.only_records;
  if (!state.options.edits.empty()) state.edits = module::EditedKernels::read(state.options.edits);
  if (!state.options.record.empty()) state.file.emplace(state.options.record);
  try {
    if (!state.options.only_records) state.report.device = state.replayer.device();
  } catch (const std::runtime_error& error) {
    if (!state.file) throw;
    state.report.problems.push_back(std::string(error.what()) +
                                    "\nto record without checking, add --no-replay");
  }
}

Verifier::~Verifier() = default;

Report Verifier::run(const ProgramPair& pair, support::Command how) {
  State& state = *state_;
  KernelTable kernel_table(pair.modules, state.edits ? &*state.edits : nullptr);
  if (how.words.at(0).empty()) how.words[0] = pair.original;
  how.environment["CUPORT_KERNELS"] = "";
  if (pair.kind == Original::Cuda) {
    how = cuda::with_recorder(std::move(how));
    if (const auto name =
            wrongly_initialised(kernel_table.modules(), support::read_file(pair.original)))
      state.earlier_failure = "the translation gives '" + *name + "' a wrong initial value";
  }
  // Under real CUDA too, so that no ported program that the original starts goes unseen.
  how.environment["CUPORT_REFERENCE_LIBRARY"] = support::toolkit_path("lib/libcuport_reference.so");
  if (!pair.why_not_cuda.empty())
    state.report.notes.push_back("the reference is not real CUDA, because " + pair.why_not_cuda);
  Activity activity(state.options.shows_progress);
  capture::Settings settings = state.options.capture;
  // The reference is slower than the device, and host code may be slower than any launch.
  if (const auto seconds = state.options.limits.seconds)
    settings.seconds = static_cast<std::uint32_t>(std::min(std::ceil(10 * *seconds), 1e9));
  const auto source = capture::run_original(std::move(how), settings, pair.modules,
                                            is_script(pair.original) ? "" : pair.original);
  return state.check(*source, kernel_table, activity, true);
}

Report Verifier::replay(const std::string& path) {
  State& state = *state_;
  const auto source = recording::open_file(path);
  KernelTable kernel_table(source->header().modules, state.edits ? &*state.edits : nullptr);
  Activity activity(state.options.shows_progress);
  activity.set("reading the recording");
  return state.check(*source, kernel_table, activity, false);
}

} // namespace cuport::verify
