#include "bench/measure/run.h"

#include "bench/machine/host.h"
#include "bench/measure/build_ahead.h"
#include "bench/measure/load.h"
#include "bench/results/figures.h"

#include <algorithm>
#include <cstdio>
#include <tuple>

namespace cuport::bench {
namespace {

// The workloads of peaks.cpp and matrix_peaks.cpp, in bench/workloads/builtin.
constexpr const char *kRoofline = "roofline", *kMatrixRoofline = "matrix-roofline";

struct PlannedCase {
  Message heading;
  std::vector<Message> entries;

  std::string workload() const { return heading.text("workload"); }
  bool is_headline() const { return heading.number("headline") > 0; }
};

Answer require(Answer answer) {
  if (answer.outcome.kind == "refused") throw RefusedInput(answer.message());
  if (!answer.ok()) throw std::runtime_error(answer.message());
  return answer;
}

std::string words_of(const Pairs& values) {
  std::string text;
  for (const auto& [name, value] : values) text += ", " + name + " " + value;
  return text;
}

double amount_of(const Work& work) { return work.operations > 0 ? work.operations : work.bytes; }

const std::string& counterpart_of(const Measurement& measurement) {
  return measurement.versus.empty() ? measurement.variant : measurement.versus;
}

using Key = std::tuple<std::string, std::string, std::string>;
Key key_of(const Measurement& it) { return {it.workload, it.variant, it.side}; }

class Benchmark {
public:
  Benchmark(const Settings& settings, const Interruption& interruption, const Observer& observer,
            Results& results)
      : settings_(settings), interruption_(interruption), observer_(observer), results_(results) {}

  void run() {
    const Waiting waiting = {&interruption_, [this] { observer_.progress(doing_); }};
    doing_ = "finding the devices";
    backends_ = open_backends(settings_.sides, settings_.rank, waiting);
    note_sides();
    require_a_side();
    doing_ = "reading the input";
    const std::vector<PlannedCase> cases =
        plan(settings_.workloads, settings_.variants, settings_.axes);
    if (settings_.quick) build_all(cases, waiting);
    measure_peaks(kRoofline, {});
    measure_matrix_peaks(cases);
    note_sides();
    observer_.sides_known();

    for (auto first = cases.begin(); first != cases.end();) {
      const std::string workload = first->workload();
      fastest_.reset();
      for (; first != cases.end() && first->workload() == workload; ++first) {
        step_ = "[" + std::to_string(first - cases.begin() + 1) + "/" +
                std::to_string(cases.size()) + "] ";
        measure_case(*first, results_.measurements);
      }
      if (settings_.duration > 0 && fastest_) sustain_fastest();
      note_sides();
      observer_.workload_done(workload);
    }
  }

  void note_sides() {
    results_.sides.clear();
    for (const Backend& backend : backends_) {
      if (backend.is_listed) results_.sides.push_back(backend.side);
      if (backend.is_host()) results_.source_hash = backend.source_hash;
    }
  }

private:
  struct Fastest {
    PlannedCase of;
    Measurement measurement;
  };

  Backend& host() { return backends_.back(); }

  bool has_device(bool only_cpus = false) const {
    return std::any_of(backends_.begin(), backends_.end(), [&](const Backend& backend) {
      return !backend.is_host() && backend.is_present() &&
             (!only_cpus || backend.side.device.kind == "cpu");
    });
  }

  // Figures for the host alone would answer a question that nobody asked.
  void require_a_side() {
    if (has_device() || backends_.size() == 1) {
      for (const Backend& backend : backends_) {
        if (backend.is_present() && backend.source_hash != host().source_hash)
          throw std::runtime_error("the workers were built from different sources; build again");
      }
      return;
    }
    std::string reasons;
    for (const Backend& backend : backends_)
      if (!backend.is_present()) reasons += "\n  " + backend.side.id + ": " + backend.side.skipped;
    throw std::runtime_error("there is no device to run on" + reasons);
  }

  std::vector<PlannedCase> plan(const std::vector<std::string>& workloads,
                                const std::vector<std::string>& variants, const Pairs& axes) {
    Message request = {"plan"};
    for (const std::string& name : workloads) request.with("workload", name);
    for (const std::string& name : variants) request.with("variant", name);
    request.with_all("axis.", axes).with("quick", settings_.quick).with("full", settings_.full);
    request.with("cpu", has_device(true) || !has_device());
    std::vector<PlannedCase> cases;
    for (const Message& line : require(host().ask(request)).lines) {
      if (line.kind == "case")
        cases.push_back({line});
      else
        cases.back().entries.push_back(line);
    }
    return cases;
  }

  // Only at the sizes of --quick, since each kernel runs to be built.
  void build_all(const std::vector<PlannedCase>& cases, const Waiting& waiting) {
    const auto on_cpu = [](const Backend& backend) { return backend.side.device.kind == "cpu"; };
    const Backend& backend = *std::find_if(backends_.begin(), backends_.end(), on_cpu);
    if (backend.is_host() || !settings_.axes.empty()) return;
    std::vector<BuildJob> jobs;
    std::vector<Measurement> subjects;
    for (const PlannedCase& of : cases) {
      for (const Contender& each : contenders_of(of)) {
        if (&each.backend() != &backend || !each.is_ok()) continue;
        jobs.push_back({request_to_open(of), each.measurement.variant});
        subjects.push_back(each.measurement);
      }
    }
    doing_ = "building the kernels";
    build_ahead(backend, jobs, waiting);
    for (std::size_t index = 0; index < jobs.size(); ++index)
      built_ahead_[key_of(subjects[index])] = jobs[index].seconds;
  }

  // Sides on the same hardware share the best that any of them reached.
  void measure_peaks(const std::string& workload, const Pairs& axes) {
    std::vector<Measurement> probes;
    for (const PlannedCase& each : plan({workload}, {}, axes)) measure_case(each, probes);
    for (const Measurement& probe : probes) {
      if (probe.status == Status::Wrong || probe.status == Status::Failed)
        if (results_.side(probe.side)) results_.measurements.push_back(probe);
      if (probe.status != Status::Ok) continue;
      const auto prober =
          std::find_if(backends_.begin(), backends_.end(),
                       [&](const Backend& backend) { return backend.side.id == probe.side; });
      for (Backend& backend : backends_)
        if (backend.is_present() && same_hardware(backend.side.device, prober->side.device))
          raise(backend.side.roofline, probe);
    }
  }

  // Only of the types that are needed, since each costs seconds. Without matrix units, plain
  // arithmetic is the limit. A GPU on which no probe ran gets no roof.
  void measure_matrix_peaks(const std::vector<PlannedCase>& cases) {
    for (const std::string type : kMatrixTypes) {
      const auto needs_it = [&](const PlannedCase& of) {
        return of.heading.text("matrix_type") == type;
      };
      if (std::none_of(cases.begin(), cases.end(), needs_it)) continue;
      measure_peaks(kMatrixRoofline, {{"type", type}});
      const char* sums = type == "double" ? "double" : (type == "int8" ? "int" : "float");
      for (Backend& backend : backends_) {
        Roofline& roofline = backend.side.roofline;
        double& peak = *roofline.peak_of(matrix_arithmetic(type));
        if (peak > 0 || backend.side.device.kind == "cpu")
          peak = std::max(peak, *roofline.peak_of(sums));
      }
    }
  }

  static void raise(Roofline& roofline, const Measurement& probe) {
    double* const of_arithmetic = roofline.peak_of(probe.work.arithmetic);
    double& peak = of_arithmetic ? *of_arithmetic : roofline.bytes;
    // A peak is the best that was seen: other work on the machine can only lower a sample.
    peak = std::max(peak, amount_of(probe.work) / probe.time.least);
  }

  bool takes_part(const Backend& backend, const PlannedCase& of, const Message& entry) const {
    const bool is_baseline = static_cast<Role>(entry.number("role")) == Role::Baseline;
    const bool is_wanted = backend.is_listed || (of.workload() == kRoofline && has_device(true));
    const std::string api = entry.text("api");
    return backend.is_present() && is_wanted && is_baseline == backend.is_host() &&
           (api.empty() || api == backend.side.api);
  }

  std::vector<Contender> contenders_of(const PlannedCase& of) {
    std::vector<Contender> contenders;
    for (const Message& entry : of.entries) {
      for (Backend& backend : backends_) {
        if (!takes_part(backend, of, entry)) continue;
        Contender& added = contenders.emplace_back(
            backend, Measurement{of.workload(), entry.text("variant"), backend.side.id,
                                 static_cast<Role>(entry.number("role")), entry.all("problem."),
                                 entry.all("launch."), entry.text("versus")});
        added.launches = static_cast<int>(entry.number("launches"));
        added.measurement.build_seconds = built_ahead_[key_of(added.measurement)];
        if (const std::string reason = entry.text("left_out"); !reason.empty())
          added.drop(Status::Skipped, reason);
      }
    }
    return contenders;
  }

  Message request_to_open(const PlannedCase& of) const {
    const auto present =
        std::count_if(backends_.begin(), backends_.end(), std::mem_fn(&Backend::is_present));
    const double sharers = 1.0 * present * (settings_.rank ? settings_.rank->local_size : 1);
    return Message{"open", of.heading.fields}.with("memory", 0.8 * usable_memory_bytes() / sharers);
  }

  void open(const PlannedCase& of, std::vector<Contender>& contenders) {
    const Message request = request_to_open(of);
    doing_ = step_ + of.workload() + words_of(of.heading.all("axis."));
    for (Backend& backend : backends_) {
      std::optional<Answer> answer;
      for (Contender& each : contenders) {
        if (&each.backend() != &backend) continue;
        if (!answer) answer = backend.open(request);
        each.measurement.work = work_of(answer->outcome);
        if (!answer->ok()) each.drop(*answer);
      }
    }
  }

  void close() {
    for (Backend& backend : backends_) backend.close();
  }

  // Those that share a processor take turns. On a GPU they go a variant at a time, so that both
  // sides of a ratio find it equally hot.
  std::vector<std::vector<Contender*>> heats_of(std::vector<Contender>& contenders) const {
    std::vector<std::vector<Contender*>> heats;
    std::map<std::string, std::size_t> positions;
    for (Contender& each : contenders) {
      const bool on_host = each.backend().is_host() || has_device(true);
      const auto [position, is_new] =
          positions.emplace(on_host ? "" : counterpart_of(each.measurement), heats.size());
      if (is_new) heats.emplace_back();
      heats[position->second].push_back(&each);
    }
    return heats;
  }

  void measure_case(const PlannedCase& of, std::vector<Measurement>& measured) {
    std::vector<Contender> contenders = contenders_of(of);
    const auto keep = [&] {
      for (const Contender& each : contenders)
        if (!each.is_ok() || each.measurement.time.count > 0) measured.push_back(each.measurement);
    };
    try {
      open(of, contenders);
      for (const std::vector<Contender*>& heat : heats_of(contenders)) measure_heat(of, heat);
      close();
    } catch (const Interrupted&) {
      keep();
      throw;
    }
    keep();
    for (const Contender& each : contenders) learn_from(of, each);
  }

  void measure_heat(const PlannedCase& of, const std::vector<Contender*>& heat) {
    const std::string title = step_ + of.workload() + words_of(of.heading.all("axis.")) + ": ";
    const auto stop = [&] { return interruption_.has_come(); };
    for (Contender* each : heat) {
      doing_ = title + "checking " + each->measurement.variant + " on " + each->measurement.side;
      skip_if_too_slow(*each);
      each->prepare();
    }
    doing_ = title + "timing";
    if (of.workload() == kRoofline || of.workload() == kMatrixRoofline) {
      Sampling longer = settings_.sampling; // Every share depends on these.
      longer.seconds = std::max(longer.seconds, std::min(4 * longer.seconds, 0.2));
      return time_interleaved(heat, longer, false, stop);
    }
    time_interleaved(heat, settings_.sampling, settings_.cold, stop);

    Sampling briefly = settings_.sampling;
    briefly.enough = 5;
    briefly.noise *= 4;
    briefly.seconds /= 3;
    time_transfers_interleaved(heat, briefly, stop);
    for (Contender* each : heat) {
      const Side& side = each->backend().side;
      doing_ = title + "power of " + each->measurement.variant + " on " + side.id;
      if (of.is_headline() && settings_.power > 0 && side.power_missing.empty())
        measure_power(*each, settings_.power);
    }
  }

  void skip_if_too_slow(Contender& contender) const {
    const auto known = paces_.find(key_of(contender.measurement));
    if (!contender.is_ok() || settings_.limit <= 0 || known == paces_.end()) return;
    const auto [amount, seconds] = known->second;
    const double expected = seconds * amount_of(contender.measurement.work) / amount;
    // What has been measured at this size can be again.
    if (expected <= std::max(settings_.limit, 1.01 * seconds)) return;
    char text[96];
    std::snprintf(text, sizeof text, "a run would take about %.2g s; --limit allows %g", expected,
                  settings_.limit);
    contender.drop(Status::Skipped, text);
  }

  void learn_from(const PlannedCase& of, const Contender& contender) {
    const Measurement& it = contender.measurement;
    if (!contender.is_ok()) return;
    std::pair<double, double>& pace = paces_[key_of(it)];
    if (amount_of(it.work) > pace.first) pace = {amount_of(it.work), it.time.median};

    const auto merit = [&](const PlannedCase& in, const Measurement& each) {
      return std::tuple(each.role != Role::Baseline, in.is_headline(), each.work.size,
                        amount_of(each.work) / each.time.median);
    };
    if (it.role != Role::Ceiling &&
        (!fastest_ || merit(of, it) > merit(fastest_->of, fastest_->measurement)))
      fastest_ = {of, it};
  }

  // On each side in turn, the best of the fastest variant and its counterparts.
  void sustain_fastest() {
    const Measurement& fastest = fastest_->measurement;
    for (Backend& backend : backends_) {
      Measurement* best = nullptr;
      for (Measurement& each : results_.measurements) {
        const bool is_alike = each.workload == fastest.workload &&
                              each.problem == fastest.problem && each.launch == fastest.launch &&
                              counterpart_of(each) == counterpart_of(fastest);
        if (is_alike && each.side == backend.side.id && each.status == Status::Ok &&
            (!best || each.time.median < best->time.median))
          best = &each;
      }
      if (best) sustain_one(backend, *best);
    }
  }

  void sustain_one(Backend& backend, Measurement& measurement) {
    std::vector<Contender> alone = {{backend, measurement}};
    Contender& contender = alone.front();
    try {
      open(fastest_->of, alone);
      contender.prepare();
      doing_ += ": holding " + measurement.variant + " on " + backend.side.id;
      sustain(contender, settings_.duration);
      close();
    } catch (const Interrupted&) {
      measurement = contender.measurement;
      throw;
    }
    measurement = contender.measurement;
  }

  const Settings& settings_;
  const Interruption& interruption_;
  const Observer& observer_;
  Results& results_;
  Backends backends_;
  std::string step_, doing_;
  // The most work that each has done, and the seconds that it took.
  std::map<Key, std::pair<double, double>> paces_;
  std::map<Key, double> built_ahead_;
  std::optional<Fastest> fastest_; // Of the workload at hand.
};

} // namespace

void run_benchmark(const Settings& settings, const Interruption& interruption,
                   const Observer& observer, Results& results) {
  results.method = {{"cache", settings.cold ? "cold" : "warm"}};
  if (settings.rank)
    std::tie(results.rank, results.ranks) = std::pair(settings.rank->rank, settings.rank->size);
  Benchmark benchmark(settings, interruption, observer, results);
  try {
    benchmark.run();
  } catch (const Interrupted&) {
    benchmark.note_sides();
    results.interrupted = true;
  }
}

std::vector<AxisFlag> axis_flags() {
  std::vector<AxisFlag> flags;
  for (const Message& axis : require(Worker(worker_path("cpu")).ask({"axes"})).lines) {
    const auto same = std::find_if(flags.begin(), flags.end(), [&](const AxisFlag& flag) {
      return flag.name == axis.text("name");
    });
    AxisFlag& flag = same != flags.end() ? *same : flags.emplace_back(AxisFlag{axis.text("name")});
    flag.help += (flag.help.empty() ? "" : "\n") + axis.text("of") + ": " + axis.text("help");
  }
  return flags;
}

std::string workloads_listing() {
  return require(Worker(worker_path("cpu")).ask({"list"})).outcome.text("text");
}

} // namespace cuport::bench
