#include "bench/suite/timing.h"

#include "bench/machine/host.h"
#include "bench/machine/sensors.h"
#include "bench/measure/sampling.h"
#include "bench/suite/file/patterns.h"
#include "bench/user_program/runner.h"
#include "support/environment.h"

#include <algorithm>
#include <cmath>
#include <list>

namespace cuport::suite {
namespace {

namespace fs = std::filesystem;

// cuport's, NVIDIA's, PoCL's, Intel's, AMD's and Mesa's.
constexpr const char* kCacheVariables[] = {
    "CUPORT_CACHE_DIR", "CUDA_CACHE_PATH",     "POCL_CACHE_DIR",        "NEO_CACHE_DIR",
    "cl_cache_dir",     "AMD_COMGR_CACHE_DIR", "MESA_SHADER_CACHE_DIR", "XDG_CACHE_HOME"};

class SideTimer {
public:
  SideTimer(const Watch& watch, const Machine& machine, const Method& method,
            const Prepared& prepared, std::size_t side, Outcome& found)
      : watch_(watch), method_(method), subject_(prepared.subject),
        device_(machine.sides[side].device), place_(prepared.unit_folder, side, subject_),
        found_(found) {}

  // Returns false once the side has failed.
  bool run_round() {
    const bool has_first = round_ < method_.first_runs, has_warm = round_ < method_.runs;
    if (has_first || round_ == 0) empty_caches();
    if (!has_first && round_ == 0) run(false);
    ++round_;
    if (has_first) run_plain(&Clock::first);
    if (has_warm) run_plain(&Clock::warm);
    if (!method_.times_kernels) return !found_.fault;
    if (has_first) empty_caches();
    if (has_first) run_with_timer(&Clock::first);
    if (has_warm) run_with_timer(&Clock::warm);
    return !found_.fault;
  }

private:
  using Kind = std::vector<double> Clock::*;
  struct Run {
    double seconds;
    std::string output;
  };

  // Some file systems write a file that was emptied to the disk at once, beside the next run.
  support::Descriptor new_file(const std::string& name) const {
    fs::remove(place_.file(name));
    return support::create_file(place_.file(name));
  }

  void empty_caches() const {
    fs::remove_all(place_.file("cache"));
    fs::create_directory(place_.file("cache"));
  }

  std::optional<Run> run(bool has_timer, std::function<void()> tick = {}) {
    if (found_.fault) return std::nullopt;
    const support::Descriptor log = new_file("run.log");
    support::Command command = place_.command(subject_.run, log);
    for (const char* name : kCacheVariables) command.environment[name] = place_.file("cache");
    // cuport loads kernels before a program starts its clock. By default CUDA would do so inside.
    if (!found_.logs.is_ported && support::variable("CUDA_MODULE_LOADING").empty())
      command.environment.try_emplace("CUDA_MODULE_LOADING", "EAGER");
    if (has_timer)
      command = bench::with_timer(std::move(command), place_.file("times"), found_.logs.is_ported);
    const Ending ending =
        supervise(watch_, command, {subject_.seconds, log.number(), std::move(tick)});
    std::string output =
        ending.reason == Ending::Reason::Ended ? log.read_from_start("its output") : "";
    if ((found_.fault = run_fault(subject_, ending, output))) return std::nullopt;
    return Run{ending.seconds, std::move(output)};
  }

  void run_plain(Kind kind) {
    const std::optional<Run> done = run(false);
    if (!done) return;
    (found_.run.*kind).push_back(done->seconds);
    try {
      for (const auto& [name, pattern] : subject_.clocks)
        read_own(name, pattern, done->output, kind);
    } catch (const std::invalid_argument& error) {
      found_.clock_fault = {"its own clock cannot be read", error.what()};
    }
  }

  void read_own(const std::string& name, const std::string& pattern, const std::string& output,
                Kind kind) {
    const std::map<std::string, double> clocks = read_clocks(pattern, subject_.unit, output);
    if (clocks.empty()) throw std::invalid_argument("nothing fits the pattern " + pattern);
    for (const auto& [printed, seconds] : clocks) {
      std::string title = printed.empty() ? name : printed;
      if (title == bench::kKernelsClock || title == bench::kRunClock) title += ", by its own clock";
      auto known = std::ranges::find(found_.own, title, [](auto& pair) { return pair.first; });
      if (known == found_.own.end()) known = found_.own.emplace(known, title, Clock());
      (known->second.*kind).push_back(seconds);
    }
  }

  // Drivers' readings trail by up to a second, so a shorter run has no power of its own.
  std::function<void()> power_reader() {
    if (found_.run.warm.empty() || found_.run.warm.back() < 2) return {};
    if (!sensors_) sensors_ = bench::sensors_of(device_);
    if (!sensors_ || sensors_->source().empty()) return {};
    sensors_->read();
    return [this] {
      if (const auto watts = sensors_->read().watts) found_.watts.push_back(*watts);
    };
  }

  void run_with_timer(Kind kind) {
    const support::Descriptor times = new_file("times");
    if (!run(true, kind == &Clock::warm ? power_reader() : nullptr)) return;
    bench::RunLog log = bench::parse_run_log(times.read_rest("its kernels' times"));
    if (!log.problem.empty()) found_.fault = {"its kernels cannot be timed", log.problem};
    if (!found_.fault && !log.has_work()) found_.fault = {"launches no kernel"};
    if (found_.fault) return;
    found_.labels.merge(log.labels());
    (found_.kernels.*kind).push_back(bench::device_seconds(log));
    if (kind == &Clock::warm)
      found_.logs.timed.push_back(std::move(log));
    else
      found_.logs.warm_up = std::move(log);
  }

  const Watch& watch_;
  const Method& method_;
  const Case& subject_;
  const bench::Device& device_;
  const Workplace place_;
  Outcome& found_;
  std::unique_ptr<bench::Sensors> sensors_;
  int round_ = 0;
};

} // namespace

bench::Results time_case(const Watch& watch, const Machine& machine, const Method& method,
                         const Prepared& prepared) {
  Outcomes outcomes = outcomes_before_runs(prepared);
  std::list<SideTimer> timers;
  std::vector<bench::Sampler> samplers;
  for (const std::size_t side : {kCuda, kPorted}) {
    if (!outcomes[side].can_run()) continue;
    SideTimer& timer = timers.emplace_back(watch, machine, method, prepared, side, outcomes[side]);
    samplers.emplace_back([&timer]() -> std::optional<bench::Sample> {
      const double start = bench::seconds_now();
      if (!timer.run_round()) return std::nullopt;
      return bench::Sample{.cost = bench::seconds_now() - start};
    });
  }
  const int rounds = std::max(method.runs, method.first_runs);
  bench::sample_interleaved(samplers, {.fewest = 1,
                                       .enough = rounds,
                                       .most = rounds,
                                       .seconds = method.seconds > 0 ? method.seconds : HUGE_VAL});
  return results_of(machine, prepared, std::move(outcomes));
}

} // namespace cuport::suite
