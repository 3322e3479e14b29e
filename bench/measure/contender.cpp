#include "bench/measure/contender.h"

#include "bench/machine/host.h"
#include "bench/machine/sensors.h"
#include "bench/measure/interruption.h"

#include <algorithm>
#include <cmath>

namespace cuport::bench {
namespace {

// A GPU that has idled takes some tens of milliseconds to raise its clocks.
constexpr double kWarmUp = 0.04;
// A batch is long beside the few microseconds by which the two APIs' events differ, and short
// enough that its launches fit a driver's queue.
constexpr double kBatchSeconds = 0.002;
constexpr int kMostRuns = 256;
// A run this long loses nothing that matters to a cold start.
constexpr double kLongRun = 0.02;

// On a GPU each process has a pace of its own for launches, which it keeps. Between processes on an
// H100, CUDA's against CUDA's too, they differ by up to this much.
constexpr double kLaunchDrift = 0.3e-6;

int own_runs(const Contender& contender) {
  return static_cast<int>(std::clamp<double>(kBatchSeconds / contender.estimate(), 1, kMostRuns));
}

// The same on both sides, unless their speeds are far apart.
int runs_for(const Contender& contender, const std::vector<Contender*>& all) {
  const int own = own_runs(contender);
  int runs = own;
  for (const Contender* other : all)
    if (other->is_ok() && other->measurement.variant == contender.measurement.variant)
      runs = std::max(runs, own_runs(*other));
  return std::min(runs, 2 * own);
}

// Calls `keep` for each contender that has enough samples, even after an interrupt.
void take_turns(const std::vector<Contender*>& contenders, const Sampling& sampling,
                const std::function<bool()>& stop,
                const std::function<std::optional<Sample>(Contender&)>& sampler,
                const std::function<void(Contender&, const Timing&)>& keep) {
  std::vector<Sampler> samplers;
  for (Contender* contender : contenders) {
    samplers.emplace_back([&sampler, contender]() -> std::optional<Sample> {
      try {
        return contender->is_ok() ? sampler(*contender) : std::nullopt;
      } catch (const Interrupted&) {
        return std::nullopt;
      }
    });
  }
  const std::vector<std::vector<double>> samples = sample_interleaved(samplers, sampling, stop);
  for (std::size_t index = 0; index < samples.size(); ++index)
    if (contenders[index]->is_ok() && std::ssize(samples[index]) >= sampling.fewest)
      keep(*contenders[index], summarize(samples[index]));
  if (stop()) throw Interrupted();
}

} // namespace

void Contender::drop(Status status, std::string message) {
  Measurement& it = measurement;
  it = {it.workload, it.variant,         it.side,   it.role, it.problem, it.launch, it.versus,
        status,      std::move(message), it.labels, it.work};
}

void Contender::drop(const Answer& answer) {
  const std::string& kind = answer.outcome.kind;
  drop(kind == "wrong" ? Status::Wrong : (kind == "skipped" ? Status::Skipped : Status::Failed),
       answer.message());
}

// Another contender may have cost the backend its worker.
bool Contender::check() {
  if (!backend_->is_open())
    if (const Answer answer = backend_->reopen(); !answer.ok()) return drop(answer), false;
  if (checked_in_ == backend_->generation()) return true;
  const Answer answer = backend_->ask({"check", {{"variant", measurement.variant}}});
  if (!answer.ok()) return drop(answer), false;
  if (std::exchange(checked_in_, backend_->generation()) == 0)
    estimate_ = answer.outcome.number("seconds");
  if (measurement.time.count == 0) {
    measurement.build_seconds = std::max(measurement.build_seconds, answer.outcome.number("build"));
    measurement.labels = answer.outcome.texts("label");
    measurement.error = answer.outcome.number("error");
  }
  return true;
}

std::optional<Sample> Contender::sample(const std::string& kind, const Pairs& fields) {
  if (!is_ok() || !check()) return std::nullopt;
  const double start = seconds_now();
  const Answer answer = backend_->ask(Message{kind, fields}.with("variant", measurement.variant));
  if (!answer.ok()) return drop(answer), std::nullopt;
  late_batches_ += answer.outcome.number("late") > 0;
  return Sample{answer.outcome.number("seconds"), seconds_now() - start};
}

void Contender::prepare() {
  if (!is_ok() || !check() || estimate_ > kWarmUp) return;
  const std::optional<Sample> warm = sample("hold", Message().with("seconds", kWarmUp).fields);
  if (warm) estimate_ = warm->value;
}

std::optional<Sample> Contender::time(int runs, bool cold) {
  const char* const before = cold ? "flush" : (estimate_ < kLongRun ? "run" : "");
  return sample("time", Message().with("runs", cold ? 1 : runs).with("before", before).fields);
}

void Contender::keep_time(const Timing& timing) {
  measurement.time = timing;
  if (backend_->side.device.kind == "gpu") measurement.time.drift = kLaunchDrift * launches;
  if (2 * late_batches_ >= timing.count) measurement.labels.emplace_back("paced by the host");
}

// Taking a GPU over from the other side's process costs more than a small problem's whole trip.
std::optional<Sample> Contender::time_with_transfers() {
  const bool is_first_slow = backend_->side.device.kind != "cpu" && trip_ < kLongRun;
  const std::optional<Sample> trip =
      sample("transfer", Message().with("before", is_first_slow ? "run" : "").fields);
  if (trip) trip_ = trip->value;
  return trip;
}

std::optional<Window> Contender::hold(double seconds) {
  if (!is_ok() || !check()) return std::nullopt; // A check is no part of the load.
  std::optional<Sample> run;
  const auto load = [&] { run = sample("hold", Message().with("seconds", seconds).fields); };
  backend_->sensors ? sample_while(*backend_->sensors, load) : load();
  const SensorReading reading = backend_->sensors ? backend_->sensors->read() : SensorReading();
  if (!run) return std::nullopt;
  return Window{.seconds = run->value,
                .watts = reading.watts.value_or(0),
                .megahertz = reading.clock_mhz.value_or(0),
                .celsius = reading.celsius.value_or(0),
                .throttle = reading.throttling};
}

void time_interleaved(const std::vector<Contender*>& contenders, const Sampling& sampling,
                      bool cold, const std::function<bool()>& stop) {
  take_turns(
      contenders, sampling, stop,
      [&](Contender& each) { return each.time(runs_for(each, contenders), cold); },
      &Contender::keep_time);
}

void time_transfers_interleaved(const std::vector<Contender*>& contenders, const Sampling& sampling,
                                const std::function<bool()>& stop) {
  take_turns(
      contenders, sampling, stop,
      [](Contender& each) {
        return each.backend().is_host() ? std::nullopt : each.time_with_transfers();
      },
      [](Contender& each, const Timing& timing) { each.measurement.with_transfers = timing; });
}

} // namespace cuport::bench
