#include "bench/suite/rows.h"

#include "bench/measure/sampling.h"
#include "module/serialize.h"

#include <algorithm>
#include <numeric>

namespace cuport::suite {
namespace {

using bench::Measurement;
using bench::Status;

class Rows {
public:
  Rows(const Machine& machine, const Prepared& prepared, Outcomes outcomes)
      : prepared_(prepared), subject_(prepared.subject), found_(std::move(outcomes)),
        results_{.sides = machine.sides} {}

  bench::Results finish() {
    if (can_run(kCuda) || can_run(kPorted)) add_kernels();
    for (const std::size_t side : {kCuda, kPorted}) {
      if (can_run(side)) add_clocks(side);
      if (found_[side].fault) add_fault(side);
    }
    add_builds();
    add_program();
    return std::move(results_);
  }

private:
  bool can_run(std::size_t side) const { return found_[side].can_run(); }
  bool is_wrong() const { return prepared_.verdict.verification == bench::Verification::Differs; }

  Measurement& add_row(std::size_t side, const std::string& clock) {
    return results_.measurements.emplace_back(Measurement{.workload = subject_.name,
                                                          .variant = clock,
                                                          .side = found_[side].logs.id,
                                                          .role = bench::Role::Program,
                                                          .problem = subject_.problem});
  }

  void add_kernels() {
    std::vector<module::Module> modules;
    for (const std::string& bytes : prepared_.build.modules)
      modules.push_back(module::deserialize(bytes));
    std::vector<bench::SideRuns> sides;
    for (const std::size_t side : {kCuda, kPorted}) {
      if (bench::has_fast_math(modules)) found_[side].labels.insert("fast math");
      if (can_run(side)) sides.push_back(found_[side].logs);
    }
    results_.measurements =
        bench::tally({subject_.name, subject_.problem, modules}, sides, prepared_.verdict.findings);
  }

  std::set<std::string> labels_of(std::size_t side) const {
    std::set<std::string> labels = found_[side].labels;
    if (prepared_.build.sides[side].is_for_debugging)
      labels.insert("built with -G, which slows only nvcc's kernels");
    if (side == kCuda) return labels;
    if (prepared_.verdict.fault) labels.insert(prepared_.verdict.fault.cause);
    for (const auto& [name, value] : subject_.recipe.environment)
      if (name.starts_with("CUPORT_") && !value.empty()) labels.insert(name + "=" + value);
    for (const Measurement& row : results_.measurements)
      if (row.role != bench::Role::Program && !row.launch.empty())
        labels.insert("launch counts differ");
    return labels;
  }

  void set_times(Measurement& row, const Clock& clock, std::size_t side) const {
    const Clock& runs =
        row.variant == bench::kKernelsClock ? found_[side].kernels : found_[side].run;
    const bool is_in_all =
        clock.warm.size() == runs.warm.size() && clock.first.size() == runs.first.size();
    if (!is_in_all || std::ranges::count(clock.warm, 0) + std::ranges::count(clock.first, 0) > 0) {
      row.status = Status::Skipped;
      row.message = is_in_all ? "this clock reads zero" : "not every run prints it";
      row.time = {};
      row.with_transfers.reset();
      return;
    }
    if (row.time.count == 0) row.time = bench::summarize(clock.warm);
    if (!clock.first.empty()) row.first_run = bench::summarize(clock.first);
    row.samples = clock.warm;
    row.first_samples = clock.first;
    std::set<std::string> labels = labels_of(side);
    for (const std::string& label : row.labels)
      if (label != "in part: unchecked") labels.insert(label);
    row.labels.assign(labels.begin(), labels.end());
  }

  void add_clocks(std::size_t side) {
    const Outcome& own = found_[side];
    for (Measurement& row : results_.measurements) {
      if (row.role != bench::Role::Program || row.side != own.logs.id) continue;
      set_times(row, own.kernels, side);
      if (subject_.clocks.empty()) row.work = subject_.work;
    }
    Measurement& run = add_row(side, bench::kRunClock);
    set_times(run, own.run, side);
    if (!own.watts.empty())
      run.watts = std::reduce(own.watts.begin(), own.watts.end()) / std::ssize(own.watts);
    run.joules = run.watts * run.time.median;
    if (own.clock_fault) {
      Measurement& row = add_row(side, bench::kOwnClock);
      row.status = Status::Failed;
      row.message = own.clock_fault.text();
      return;
    }
    for (const auto& [name, clock] : own.own) {
      Measurement& row = add_row(side, name);
      set_times(row, clock, side);
      row.work = subject_.work;
    }
  }

  void add_fault(std::size_t side) {
    Measurement& row = add_row(side, bench::kKernelsClock);
    row.status = found_[side].fault.cause.starts_with(kSkipped) ? Status::Skipped : Status::Failed;
    if (side == kPorted && is_wrong()) row.status = Status::Wrong;
    row.message = found_[side].fault.text();
  }

  // On each side's first row for the whole program.
  void add_builds() {
    for (const std::size_t side : {kCuda, kPorted}) {
      const auto row = std::ranges::find_if(results_.measurements, [&](const Measurement& each) {
        return each.role == bench::Role::Program && each.side == found_[side].logs.id;
      });
      const SideBuild& build = prepared_.build.sides[side];
      if (row == results_.measurements.end() || !build.is_built()) continue;
      row->build_seconds = 1e-3 * static_cast<double>(build.milliseconds);
      row->build_bytes = 1024 * static_cast<double>(build.kibibytes);
    }
  }

  void add_program() {
    const Outcome& ported = found_[kPorted];
    const Fault& verdict = prepared_.verdict.fault;
    const Fault& fault =
        ported.fault ? ported.fault : (ported.clock_fault ? ported.clock_fault : verdict);
    const bool may_pass = ported.fault.may_pass || found_[kCuda].fault.may_pass ||
                          verdict.may_pass || !prepared_.build.has_unchanged_files;
    results_.programs = {{.name = subject_.name,
                          .problem = subject_.problem,
                          .key = may_pass ? kPassingKey : "",
                          .built = prepared_.build.sides[kPorted].is_built(),
                          .verification = prepared_.verdict.verification,
                          .timed = can_run(kPorted),
                          .cause = fault.cause,
                          .message = fault.message,
                          .cuda_cause = found_[kCuda].fault.cause}};
  }

  const Prepared& prepared_;
  const Case& subject_;
  Outcomes found_;
  bench::Results results_;
};

} // namespace

Outcomes outcomes_before_runs(const Prepared& prepared) {
  Outcomes outcomes;
  for (const std::size_t side : {kCuda, kPorted}) {
    const SideBuild& build = prepared.build.sides[side];
    outcomes[side] = {.is_tried = build.is_tried,
                      .fault = build.fault,
                      .logs = {side == kCuda ? "cuda" : "opencl", side == kPorted}};
  }
  if (prepared.verdict.verification == bench::Verification::Differs)
    outcomes[kPorted].fault = prepared.verdict.fault;
  return outcomes;
}

bench::Results results_of(const Machine& machine, const Prepared& prepared, Outcomes outcomes) {
  return Rows(machine, prepared, std::move(outcomes)).finish();
}

bench::Results untimed_results(const Machine& machine, const Prepared& prepared, const Fault& why) {
  Outcomes outcomes = outcomes_before_runs(prepared);
  if (outcomes[kCuda].can_run()) outcomes[kCuda].fault = why;
  if (!outcomes[kPorted].fault) outcomes[kPorted].fault = why;
  return results_of(machine, prepared, std::move(outcomes));
}

} // namespace cuport::suite
