#include "bench/results/figures.h"

#include "bench/results/interval.h"
#include "support/statistics.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

namespace cuport::bench {
namespace {

bool is_ok(const Measurement& measurement) {
  return measurement.status == Status::Ok && measurement.time.median > 0;
}

// Computes the whole problem on a device.
bool competes(const Measurement& measurement) {
  return measurement.role == Role::Kernel || measurement.role == Role::Library;
}

const Side* device_side(const Results& results, int position) {
  for (const Side& side : results.sides)
    if (side.api != "cpu" && position-- == 0) return side.skipped.empty() ? &side : nullptr;
  return nullptr;
}

double finite(double value) { return std::isfinite(value) ? value : 0; }

double amount_in_unit(const Work& work) {
  if (work.unit == "GB/s") return work.bytes * 1e-9;
  if (work.unit == "Mkeys/s") return work.items * 1e-6;
  return work.operations * 1e-9;
}

void add_rates(const Measurement& measurement, Figures& figures) {
  const Work& work = measurement.work;
  const double seconds = measurement.time.median;
  const double gigaflop =
      work.arithmetic == "int" || work.unit == "GOPS" ? 0 : work.operations * 1e-9;
  figures.rate = finite(amount_in_unit(work) / seconds);
  figures.gflops = finite(gigaflop / seconds);
  figures.gigabytes = finite(work.bytes * 1e-9 / seconds);
  if (const double joules = joules_of(measurement); joules > 0) {
    figures.gflops_per_watt = finite(gigaflop / joules);
    figures.rate_per_watt = finite(amount_in_unit(work) / joules);
  }
}

void add_share(const Measurement& measurement, Roofline roofline, Figures& figures) {
  const Work& work = measurement.work;
  const double* known = roofline.peak_of(work.arithmetic.empty() ? "float" : work.arithmetic);
  const double peak = known ? *known : 0;
  if (roofline.bytes <= 0 || (work.operations > 0 && peak <= 0)) return;
  const double computing = work.operations > 0 ? work.operations / peak : 0;
  const double moving = work.bytes / roofline.bytes;
  figures.roofline_share = finite(std::max(computing, moving) / measurement.time.median);
  figures.memory_bound = moving > computing;
}

// The first and last fifths of the load are compared, each by its median.
double slowdown_of(const std::vector<Window>& windows) {
  if (windows.size() < 2) return 0;
  const std::size_t part = std::max<std::size_t>(windows.size() / 5, 1);
  const auto median_from = [&](std::size_t first) {
    std::vector<double> times;
    for (std::size_t i = 0; i < part; ++i) times.push_back(windows[first + i].seconds);
    return support::median(times);
  };
  return std::max(0.0, finite(1 - median_from(0) / median_from(windows.size() - part)));
}

// Finds counterparts without a search for each, since a program may have thousands of kernels.
class Counterparts {
public:
  explicit Counterparts(const Results& results) : reference_(reference_side(results)) {
    for (const Measurement& each : results.measurements) {
      if (!is_ok(each)) continue;
      if (reference_ && each.side == reference_->id)
        references_[{each.workload, each.variant, each.problem, each.launch}] = &each;
      if (each.role != Role::Baseline) continue;
      const Measurement*& best = baselines_[{each.workload, each.problem}];
      if (!best || each.time.median < best->time.median) best = &each;
    }
  }

  const Measurement* reference(const Measurement& of) const {
    if (!reference_ || of.side == reference_->id || of.role == Role::Baseline) return nullptr;
    for (const std::string& variant : {of.variant, of.versus}) {
      const auto found = references_.find({of.workload, variant, of.problem, of.launch});
      if (found != references_.end()) return found->second;
    }
    return nullptr;
  }

  const Measurement* cpu(const Measurement& of) const {
    const auto found = baselines_.find({of.workload, of.problem});
    return competes(of) && found != baselines_.end() ? found->second : nullptr;
  }

private:
  const Side* reference_;
  std::map<std::tuple<std::string, std::string, Pairs, Pairs>, const Measurement*> references_;
  std::map<std::pair<std::string, Pairs>, const Measurement*> baselines_;
};

void add_ratios(const Measurement& measurement, const Counterparts& others, Figures& figures) {
  const std::optional<Timing>& whole = measurement.with_transfers;
  if ((figures.reference = others.reference(measurement))) {
    figures.to_reference = ratio_of(measurement.time, figures.reference->time);
    if (whole && figures.reference->with_transfers)
      figures.to_reference_with_transfers = ratio_of(*whole, *figures.reference->with_transfers);
  }
  if ((figures.cpu = others.cpu(measurement))) {
    figures.to_cpu = ratio_of(measurement.time, figures.cpu->time);
    if (whole) figures.to_cpu_with_transfers = ratio_of(*whole, figures.cpu->time);
  }
}

double geometric_mean(const std::vector<double>& values) { return estimate_mean(values).value; }

using Speeds = std::vector<std::pair<const Measurement*, double>>;

WorkloadMean mean_of(const Speeds& speeds) {
  WorkloadMean mean = {.workload = speeds.front().first->workload,
                       .count = static_cast<int>(speeds.size())};
  double largest = 0;
  for (const auto& [measurement, speed] : speeds)
    largest = std::max(largest, measurement->work.size);
  std::vector<double> all, at_largest;
  for (const auto& [measurement, speed] : speeds) {
    all.push_back(speed);
    if (measurement->work.size == largest) at_largest.push_back(speed);
    if (!mean.slowest || speed < mean.slowest_speed)
      std::tie(mean.slowest, mean.slowest_speed) = std::pair(measurement, speed);
  }
  mean.speed = geometric_mean(all);
  mean.speed_at_largest = geometric_mean(at_largest);
  return mean;
}

// One size of a sweep, and whether any variant beat the host there.
struct Race {
  bool won = false, won_with_transfers = false;
};
using Sweep = std::map<std::pair<double, std::string>, Race>;

std::string first_of_last_wins(const Sweep& sweep, bool Race::* won) {
  std::string size;
  for (auto race = sweep.rbegin(); race != sweep.rend() && race->second.*won; ++race)
    size = race->first.second;
  return size;
}

bool wins(const std::optional<Ratio>& ratio) {
  return ratio && ratio->speed > 1 && !ratio->within_noise;
}

} // namespace

Ratio ratio_of(const Timing& time, const Timing& other) {
  Ratio ratio = {.speed = finite(other.median / time.median),
                 .noise = std::max(finite(time.spread + other.spread), kLeastNoise)};
  ratio.noise += finite(std::max(time.drift, other.drift) / std::min(time.median, other.median));
  const auto is_surely_longer = [&](const Timing& one, const Timing& than) {
    return one.median - one.overhead > than.median * (1 + ratio.noise);
  };
  ratio.within_noise = !is_surely_longer(time, other) && !is_surely_longer(other, time);
  return ratio;
}

// OpenCL's events enclose more than the kernel, and CUPTI's records do not. On an H100 that adds
// 3.3 microseconds to a launch behind others, and 5.5 to one on an idle device.
Timing with_event_overhead(const Measurement& kernel) {
  constexpr double kEachLaunch = 6e-6;
  Timing time = kernel.time;
  time.overhead = std::min(kEachLaunch * static_cast<double>(kernel.launches), time.median);
  return time;
}

bool is_too_short(const Timing& time) { return time.overhead > 0.02 * time.median; }

// A load that is held may run slower than a burst, so its own speed goes with its power.
double joules_of(const Measurement& measurement) {
  return measurement.joules > 0 ? measurement.joules : measurement.watts * measurement.time.median;
}

const Side* reference_side(const Results& results) { return device_side(results, 0); }
const Side* compared_side(const Results& results) { return device_side(results, 1); }

bool same_hardware(const Device& one, const Device& other) {
  if (one.kind == "cpu" || other.kind == "cpu") return one.kind == other.kind;
  if (!one.uuid.empty() && one.uuid == other.uuid) return true;
  // The parts of a divided card share its address, and differ in their UUIDs. Two APIs need not
  // agree on a card's UUID.
  if (!one.uuid.empty() && !other.uuid.empty() && one.platform == other.platform) return false;
  if (!one.pci.empty() && !other.pci.empty()) return one.pci == other.pci;
  return one == other;
}

std::vector<Figures> figures_of(const Results& results) {
  const Counterparts others(results);
  std::vector<Figures> all;
  for (const Measurement& measurement : results.measurements) {
    Figures& figures = all.emplace_back();
    if (!is_ok(measurement)) continue;
    add_rates(measurement, figures);
    if (const Side* side = results.side(measurement.side))
      add_share(measurement, side->roofline, figures);
    figures.slowdown = slowdown_of(measurement.sustained);
    add_ratios(measurement, others, figures);
  }
  return all;
}

Means means_of(const Results& results) {
  const Side* const compared = compared_side(results);
  const std::vector<Figures> figures = figures_of(results);
  std::vector<Speeds> workloads;
  std::vector<double> short_ones, others;
  std::map<std::string, std::size_t> positions;
  for (std::size_t index = 0; compared && index < figures.size(); ++index) {
    const Measurement& each = results.measurements[index];
    const std::optional<Ratio>& ratio = figures[index].to_reference;
    if (each.role != Role::Kernel || each.side != compared->id || !ratio || ratio->speed <= 0)
      continue;
    const bool is_short = is_too_short(each.time) || is_too_short(figures[index].reference->time);
    (is_short ? short_ones : others).push_back(ratio->speed);
    const auto [position, is_new] = positions.emplace(each.workload, workloads.size());
    if (is_new) workloads.emplace_back();
    workloads[position->second].emplace_back(&each, ratio->speed);
  }

  Means means = {.short_kernels = {short_ones.size(), geometric_mean(short_ones)},
                 .other_kernels = {others.size(), geometric_mean(others)}};
  std::vector<double> all, at_largest;
  for (const Speeds& speeds : workloads) {
    const WorkloadMean& mean = means.workloads.emplace_back(mean_of(speeds));
    all.push_back(mean.speed);
    at_largest.push_back(mean.speed_at_largest);
  }
  means.speed = geometric_mean(all);
  means.speed_at_largest = geometric_mean(at_largest);
  return means;
}

std::vector<Crossover> crossovers_of(const Results& results) {
  const std::vector<Figures> figures = figures_of(results);
  std::vector<std::pair<Crossover, Sweep>> sweeps;
  std::map<std::tuple<std::string, std::string, Pairs>, std::size_t> positions;
  for (std::size_t index = 0; index < figures.size(); ++index) {
    const Measurement& each = results.measurements[index];
    const std::string size = value_of(each.problem, "size");
    if (!figures[index].to_cpu || size.empty()) continue;
    Pairs rest = each.problem;
    std::erase_if(rest, [](const auto& pair) { return pair.first == "size"; });
    const auto [position, is_new] =
        positions.emplace(std::tuple(each.workload, each.side, rest), sweeps.size());
    if (is_new) sweeps.emplace_back(Crossover{each.workload, each.side, rest}, Sweep());
    Race& race = sweeps[position->second].second[{each.work.size, size}];
    race.won |= wins(figures[index].to_cpu);
    race.won_with_transfers |= wins(figures[index].to_cpu_with_transfers);
  }

  std::vector<Crossover> crossovers;
  for (auto& [crossover, sweep] : sweeps) {
    if (sweep.size() < 2) continue;
    crossover.size = first_of_last_wins(sweep, &Race::won);
    crossover.size_with_transfers = first_of_last_wins(sweep, &Race::won_with_transfers);
    crossover.smallest = sweep.begin()->first.second;
    crossover.largest = sweep.rbegin()->first.second;
    crossovers.push_back(std::move(crossover));
  }
  return crossovers;
}

} // namespace cuport::bench
