#include "bench/user_program/tally.h"

#include "bench/measure/sampling.h"
#include "bench/results/figures.h"
#include "module/short_name.h"
#include "verify/names/names.h"

#include <cxxabi.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

namespace cuport::bench {
namespace {

using timing::Kind;
using Verdict = Finding::Verdict;

double seconds_of(std::uint64_t nanoseconds) { return 1e-9 * static_cast<double>(nanoseconds); }

// One name for a kernel, whichever compiler mangled it.
class Titles {
public:
  explicit Titles(std::span<const module::Module> modules) : modules_(modules), matcher_(modules) {
    for (const module::Module& module : modules)
      for (const module::Kernel& kernel : module.kernels)
        overloads_[names::display_name(kernel.symbol)].insert(kernel.symbol);
  }

  const std::string& of(const std::string& symbol) {
    const auto [known, is_new] = titles_.try_emplace(symbol);
    if (is_new) known->second = make(symbol);
    return known->second;
  }

private:
  std::string make(std::string symbol) {
    if (const names::Match match = matcher_.kernel({.symbol = symbol}))
      symbol = modules_[match.module].kernels[match.index].symbol;
    std::string title = names::display_name(symbol);
    const std::set<std::string>& namesakes = overloads_[title];
    if (namesakes.size() < 2) return title;
    if (module::is_cccl_name(title))
      return title + " #" +
             std::to_string(std::distance(namesakes.begin(), namesakes.find(symbol)) + 1);
    const std::unique_ptr<char, decltype(&std::free)> signature(
        abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
    return signature ? signature.get() : symbol;
  }

  std::span<const module::Module> modules_;
  names::Matcher matcher_;
  std::map<std::string, std::set<std::string>> overloads_;
  std::map<std::string, std::string> titles_;
};

// One kernel on one side, over all its runs.
struct Series {
  Role role = Role::Kernel;
  std::vector<double> seconds;
  std::uint64_t calls = 0, shapes = 0;
  double build_seconds = 0;
  std::set<std::string> labels;
};
using SideSeries = std::map<std::string, Series>;

SideSeries series_of(const SideRuns& side, Titles& titles) {
  SideSeries all;
  if (!side.failure.empty()) return all;
  for (const RunLog& run : side.timed) {
    SideSeries once;
    for (const auto& [key, total] : run.totals) {
      if (key.first == Kind::Transfers || total.calls == 0) continue;
      Series& sum = once[titles.of(key.second)];
      sum.role = key.first == Kind::Routine ? Role::Library : Role::Kernel;
      sum.seconds.resize(1);
      sum.seconds[0] += seconds_of(total.nanoseconds);
      sum.calls += total.calls;
      sum.shapes += total.shapes;
      sum.labels.insert(total.labels.begin(), total.labels.end());
    }
    for (auto& [title, sum] : once) {
      const auto [series, is_new] = all.try_emplace(title, sum);
      if (is_new) continue;
      series->second.seconds.push_back(sum.seconds[0]);
      series->second.labels.merge(sum.labels);
      if (sum.calls != series->second.calls)
        series->second.labels.insert("launches vary between runs");
    }
  }
  for (auto& [title, series] : all)
    if (series.seconds.size() != side.timed.size())
      series.labels.insert("launches vary between runs");
  for (const auto& [key, total] : side.warm_up.totals)
    if (const auto series = all.find(titles.of(key.second)); series != all.end())
      series->second.build_seconds += seconds_of(total.build_nanoseconds);
  return all;
}

class Tally {
public:
  Tally(const Subject& subject, std::span<const SideRuns> sides, const Findings& findings)
      : subject_(subject), sides_(sides), findings_(findings), titles_(subject.modules) {
    for (const SideRuns& side : sides) series_.push_back(series_of(side, titles_));
    for (const Finding& finding : findings.all) {
      const Finding*& worst = finding_of_[titles_.of(finding.symbol)];
      if (!worst || finding.verdict > worst->verdict) worst = &finding;
    }
  }

  std::vector<Measurement> measurements() {
    std::vector<Measurement> rows;
    for (const std::string& title : longest_first())
      for (std::size_t side = 0; side < sides_.size(); ++side)
        if (std::optional<Measurement> row = kernel_row(title, side))
          rows.push_back(std::move(*row));
    std::vector<Measurement> sums;
    for (const SideRuns& side : sides_)
      if (!side.timed.empty() || !side.failure.empty()) sums.push_back(sum_row(side, rows));
    rows.insert(rows.end(), sums.begin(), sums.end());
    return rows;
  }

private:
  std::vector<std::string> longest_first() const {
    std::map<std::string, double> longest;
    for (const SideSeries& side : series_)
      for (const auto& [title, series] : side)
        longest[title] = std::max(longest[title], summarize(series.seconds).median);
    for (const auto& [title, finding] : finding_of_)
      if (finding->verdict == Verdict::Wrong) longest[title] = HUGE_VAL;
    std::vector<std::string> titles;
    for (const auto& [title, seconds] : longest) titles.push_back(title);
    std::stable_sort(titles.begin(), titles.end(),
                     [&](const auto& a, const auto& b) { return longest[a] > longest[b]; });
    return titles;
  }

  Measurement start_row(const std::string& title, const SideRuns& side, Role role) const {
    return {.workload = subject_.name,
            .variant = title,
            .side = side.id,
            .role = role,
            .problem = subject_.problem};
  }

  std::optional<Measurement> kernel_row(const std::string& title, std::size_t index) {
    const SideRuns& side = sides_[index];
    const Finding* const finding = finding_of_.contains(title) ? finding_of_[title] : nullptr;
    const auto found = series_[index].find(title);
    Measurement row = start_row(title, side, Role::Kernel);
    if (found != series_[index].end()) row.role = found->second.role;
    if (side.is_ported && finding && finding->verdict == Verdict::Wrong) {
      row.status = Status::Wrong;
      row.message = finding->reason;
      return row;
    }
    if (found == series_[index].end()) return std::nullopt;

    const Series& series = found->second;
    row.time = summarize(series.seconds);
    row.launches = static_cast<std::int64_t>(series.calls);
    row.build_seconds = series.build_seconds;
    row.labels.assign(series.labels.begin(), series.labels.end());
    if (side.is_ported && (!finding || finding->verdict == Verdict::Unchecked))
      row.labels.push_back("unchecked: " +
                           (finding ? finding->reason : findings_.why_others_unchecked));
    if (side.is_ported && findings_.has_wrong())
      row.labels.emplace_back("ran beside a wrong kernel");
    if (sides_.size() == 2 && !series_[1 - index].empty()) set_against(row, series, 1 - index);
    require_time(row);
    return row;
  }

  void set_against(Measurement& row, const Series& own, std::size_t other_side) {
    const auto other = series_[other_side].find(row.variant);
    if (other == series_[other_side].end()) {
      row.labels.push_back("only on " + row.side);
    } else if (other->second.calls != own.calls) {
      // Measurements whose launches differ get no ratio.
      row.launch = {{"launches", "x" + std::to_string(own.calls)}};
      row.labels.emplace_back("launch counts differ");
      counts_differ_ = true;
    } else if (other_side == 0 && other->second.shapes != own.shapes) {
      row.labels.emplace_back("launch shapes differ");
    }
    if (sides_[other_side].is_ported || !sides_[1 - other_side].is_ported) return;
    row.time = with_event_overhead(row);
    if (is_too_short(row.time)) row.labels.emplace_back("too short for the two timers to agree");
  }

  Measurement sum_row(const SideRuns& side, const std::vector<Measurement>& kernels) const {
    Measurement row = start_row(kKernelsClock, side, Role::Program);
    if (!side.failure.empty() || (side.is_ported && findings_.has_wrong())) {
      row.status = side.failure.empty() ? Status::Skipped : Status::Failed;
      row.message = side.failure.empty() ? "it includes a wrong kernel" : side.failure;
      return row;
    }
    std::vector<double> seconds, with_transfers;
    for (const RunLog& run : side.timed) {
      const auto transfers = run.totals.find({Kind::Transfers, ""});
      seconds.push_back(device_seconds(run));
      with_transfers.push_back(seconds.back() + (transfers == run.totals.end()
                                                     ? 0
                                                     : seconds_of(transfers->second.nanoseconds)));
    }
    row.time = summarize(seconds);
    row.with_transfers = summarize(with_transfers);
    row.build_seconds = side.compile_seconds;
    std::set<std::string> labels;
    for (const Measurement& kernel : kernels) {
      if (kernel.side != side.id) continue;
      row.launches += kernel.launches;
      row.time.overhead += kernel.time.overhead;
      for (const std::string& label : kernel.labels)
        labels.insert("in part: " + label.substr(0, label.find(':')));
    }
    row.with_transfers->overhead = row.time.overhead;
    row.labels.assign(labels.begin(), labels.end());
    if (counts_differ_) row.launch = {{"side", "on " + side.id}};
    require_time(row);
    return row;
  }

  static void require_time(Measurement& row) {
    if (row.time.median > 0) return;
    row.status = Status::Skipped;
    row.message = "it gave the device no work";
    row.time = {};
    row.with_transfers.reset();
  }

  const Subject& subject_;
  std::span<const SideRuns> sides_;
  const Findings& findings_;
  Titles titles_;
  std::vector<SideSeries> series_;
  std::map<std::string, const Finding*> finding_of_;
  bool counts_differ_ = false;
};

} // namespace

bool Findings::has_wrong() const {
  return std::ranges::any_of(all,
                             [](const Finding& each) { return each.verdict == Verdict::Wrong; });
}

bool has_fast_math(std::span<const module::Module> modules) {
  return std::ranges::any_of(
      modules, [](const module::Module& each) { return !each.settings.precise_divide_sqrt; });
}

double device_seconds(const RunLog& run) {
  double seconds = 0;
  for (const auto& [key, total] : run.totals)
    if (key.first != Kind::Transfers) seconds += seconds_of(total.nanoseconds);
  return seconds;
}

std::vector<Measurement> tally(const Subject& subject, std::span<const SideRuns> sides,
                               const Findings& findings) {
  return Tally(subject, sides, findings).measurements();
}

} // namespace cuport::bench
