#include "bench/report/verdict/duel.h"

#include <algorithm>
#include <cmath>

namespace cuport::bench {
namespace {

bool is_own_clock(const Measurement& row) {
  return row.variant != kKernelsClock && row.variant != kRunClock;
}

std::optional<Timing> reading_of(const Measurement& row, bool is_program, Measure measure) {
  if (row.status != Status::Ok || row.role != (is_program ? Role::Program : Role::Kernel))
    return std::nullopt;
  const bool is_kernels = !is_program || row.variant == kKernelsClock;
  const bool is_run = is_program && row.variant == kRunClock;
  const auto time_if = [&](bool holds) { return holds ? std::optional(row.time) : std::nullopt; };
  switch (measure) {
  case Measure::Kernels: return time_if(is_kernels);
  case Measure::WithTransfers: return is_kernels ? row.with_transfers : std::nullopt;
  case Measure::WholeRun: return time_if(is_run);
  case Measure::FirstRun: return is_run ? row.first_run : std::nullopt;
  case Measure::OwnClock: return time_if(is_program && is_own_clock(row));
  case Measure::Energy: break;
  }
  const double joules = joules_of(row);
  return joules > 0 ? std::optional(Timing{.median = joules, .spread = row.time.spread})
                    : std::nullopt;
}

// A file allows for OpenCL's timer only against the CUDA side of that same file.
Timing as_against(const Attempt& attempt, const Attempt& other) {
  const Measurement& row = *attempt.main_row();
  if (attempt.side->api == "opencl" && other.side->api == "cuda") return with_event_overhead(row);
  Timing time = row.time;
  time.overhead = 0;
  return time;
}

bool leaves_out_one(const Outcome& outcome) {
  const Estimate& speed = outcome.speed;
  const double distance = std::max(speed.value, 1 / speed.value) - 1;
  if (outcome.programs < 2) return distance > outcome.noise;
  return distance > kLeastNoise && (speed.low > 1 || speed.high < 1);
}

} // namespace

std::string title_of(Measure measure) {
  constexpr const char* kTitles[] = {"Kernel time", "Kernels and transfers",
                                     "Whole run",   "First run, with empty caches",
                                     "Own clock",   "For each watt"};
  return kTitles[static_cast<std::size_t>(measure)];
}

std::map<std::string, Timing> readings_of(const Attempt& attempt, Measure measure) {
  std::map<std::string, Timing> readings;
  for (const Measurement* row : attempt.rows)
    if (const auto reading = reading_of(*row, attempt.is_program, measure))
      readings.emplace(row->variant, *reading);
  return readings;
}

std::set<std::string> labels_of(const Attempt& attempt) {
  std::set<std::string> labels(attempt.side->labels.begin(), attempt.side->labels.end());
  if (const Measurement* row = attempt.main_row())
    labels.insert(row->labels.begin(), row->labels.end());
  return labels;
}

std::pair<std::string, std::string> obstacle_between(const Attempt& one, const Attempt& other) {
  if (one.is_program != other.is_program || one.source_hash != other.source_hash)
    return {"the sources differ", "in " + one.file->name + " and " + other.file->name};
  const Measurement *own = one.main_row(), *theirs = other.main_row();
  if (own && theirs && own->launches > 0 && theirs->launches > 0 &&
      own->launches != theirs->launches)
    return {"the launch counts differ",
            std::to_string(one.main_row()->launches) + " in " + one.file->name + " and " +
                std::to_string(other.main_row()->launches) + " in " + other.file->name};
  return {};
}

Leads leads_of(const Entrant& one, const Entrant& other, Measure measure) {
  Leads leads;
  for (const auto& [task, own] : one.attempts) {
    const auto found = other.attempts.find(task);
    if (found == other.attempts.end()) continue;
    const Attempt& theirs = found->second;
    if (!obstacle_between(own, theirs).first.empty()) continue;
    const std::map<std::string, Timing> other_readings = readings_of(theirs, measure);
    MeanRatio clocks;
    for (const auto& [name, time] : readings_of(own, measure))
      if (other_readings.contains(name)) clocks.add(ratio_of(time, other_readings.at(name)));
    if (clocks.count() == 0) continue;
    Lead& lead = leads[task] = {clocks.mean()};
    if (measure != Measure::Kernels) continue;
    const Timing time = as_against(own, theirs), other_time = as_against(theirs, own);
    lead.is_short = is_too_short(time) || is_too_short(other_time);
    lead.ratio = ratio_of(time, other_time);
    // What the timer may have added to the slower side could be all of the difference.
    const Timing& slower = time.median > other_time.median ? time : other_time;
    lead.ratio.noise += slower.overhead / std::min(time.median, other_time.median);
  }
  return leads;
}

Outcome Outcome::times(double factor) const {
  Outcome scaled = *this;
  scaled.speed = {speed.value * factor, speed.low * factor, speed.high * factor};
  scaled.is_clear = programs > 0 && leaves_out_one(scaled);
  return scaled;
}

Outcome outcome_of(const Leads& leads) {
  WorkloadRatios ratios;
  for (const auto& [task, lead] : leads) ratios.workloads[task.workload].add(lead.ratio);
  std::vector<double> speeds;
  for (const auto& [name, each] : ratios.workloads) speeds.push_back(each.mean().speed);
  const Outcome outcome = {.speed = estimate_mean(speeds),
                           .programs = speeds.size(),
                           .noise = ratios.overall().mean().noise};
  return outcome.times(1);
}

} // namespace cuport::bench
