#include "bench/suite/table.h"

#include "bench/results/interval.h"
#include "bench/results/table.h"
#include "bench/results/text.h"
#include "bench/suite/rows.h"
#include "support/statistics.h"

#include <algorithm>
#include <map>
#include <set>

namespace cuport::suite {
namespace {

using namespace bench;

constexpr std::size_t kClockWidth = 22, kTimeWidth = 9, kSpeedWidth = 17;

// One clock of one case. A side that has no figure is null.
struct ClockRow {
  const Measurement *cuda = nullptr, *ported = nullptr;

  const Measurement& any() const { return ported ? *ported : *cuda; }
  bool is_comparable() const { return cuda && ported && cuda->launch == ported->launch; }
};

std::vector<ClockRow> clock_rows(const Results& results) {
  std::vector<ClockRow> rows;
  std::map<std::tuple<std::string, Pairs, std::string>, std::size_t> places;
  for (const Measurement& each : results.measurements) {
    if (each.role != Role::Program || each.status != Status::Ok) continue;
    const auto [place, is_new] =
        places.try_emplace({each.workload, each.problem, each.variant}, rows.size());
    if (is_new) rows.emplace_back();
    (each.side == "cuda" ? rows[place->second].cuda : rows[place->second].ported) = &each;
  }
  return rows;
}

// "0.97 (0.95-0.99)"
std::string estimate_text(const Estimate& estimate) {
  const auto number = [](double value) { return value < 1 ? fixed(value, 2) : figure(value); };
  if (estimate.value == 0) return "";
  return number(estimate.value) +
         (estimate.high > 0 ? " (" + number(estimate.low) + "-" + number(estimate.high) + ")" : "");
}

std::string times_text(const Measurement* row) {
  return right(row && row->first_run ? duration(row->first_run->median) : "", kTimeWidth) +
         right(row ? duration(row->time.median) : "", kTimeWidth);
}

std::string rate_text(const Measurement* row) {
  if (!row || row->work.unit.empty()) return "";
  const auto part = [&](double amount, const std::string& unit) {
    return amount > 0 ? figure(1e-9 * amount / row->time.median) + " " + unit : "";
  };
  return row->side + " " +
         joined({part(row->work.operations, row->work.unit), part(row->work.bytes, "GB/s")});
}

std::string row_text(const ClockRow& row, bool has_cuda) {
  std::string name = "  " + row.any().variant, text;
  if (name.size() >= kClockWidth) text = line(std::exchange(name, ""));
  std::string cells =
      left(name, kClockWidth) + (has_cuda ? times_text(row.cuda) : "") + times_text(row.ported);
  if (row.is_comparable())
    cells += "   " +
             left(estimate_text(estimate_speed(row.ported->first_samples, row.cuda->first_samples)),
                  kSpeedWidth + 1) +
             estimate_text(estimate_speed(row.ported->samples, row.cuda->samples));
  else if (!has_cuda && row.any().time.count > 1)
    cells += right(fixed(100 * row.any().time.spread, 1) + "%", kTimeWidth);
  text += line(cells);
  const std::string rates = joined({rate_text(row.cuda), rate_text(row.ported)});
  return rates.empty() ? text : text + wrapped("    warm: ", rates);
}

std::string builds_text(const Results& part) {
  Words sides;
  for (const Measurement& row : part.measurements)
    if (row.build_bytes > 0)
      sides.push_back((row.side == "cuda" ? "nvcc " : "cuport-cc ") + duration(row.build_seconds) +
                      " and " + fixed(row.build_bytes / (1 << 20), 0) + " MiB");
  return sides.empty() ? "" : wrapped("  built: ", joined(sides));
}

// Each case counts once, however many clocks of its own it has.
std::string mean_text(const std::vector<ClockRow>& rows, const std::string& clock) {
  std::string text;
  for (const auto samples : {&Measurement::first_samples, &Measurement::samples}) {
    std::map<std::string, std::vector<double>> by_case;
    for (const ClockRow& row : rows) {
      const std::string& name = row.any().variant;
      const bool is_own = name != kKernelsClock && name != kRunClock;
      if ((is_own ? kOwnClock : name) != clock || !row.is_comparable()) continue;
      if (const double speed = estimate_speed(row.ported->*samples, row.cuda->*samples).value)
        by_case[title_of(row.any().workload, row.any().problem)].push_back(speed);
    }
    std::vector<double> speeds;
    std::vector<std::pair<double, std::string>> ranked;
    for (const auto& [title, all] : by_case)
      ranked.emplace_back(speeds.emplace_back(estimate_mean(all).value), title);
    if (speeds.empty()) continue;
    const auto& [worst, title] = *std::ranges::min_element(ranked);
    text += wrapped(left("  " + clock + (samples == &Measurement::samples ? ", warm" : ", first"),
                         kClockWidth) +
                        left(estimate_text(estimate_mean(speeds)), kSpeedWidth + 2) +
                        right(std::to_string(speeds.size()), 6) + "   ",
                    fixed(worst, 2) + " " + title);
  }
  return text;
}

std::string added_text(const std::vector<ClockRow>& rows) {
  std::vector<double> first, warm;
  for (const ClockRow& row : rows) {
    if (!row.is_comparable() || row.any().variant != kRunClock) continue;
    warm.push_back(row.ported->time.median - row.cuda->time.median);
    if (row.ported->first_run && row.cuda->first_run)
      first.push_back(row.ported->first_run->median - row.cuda->first_run->median);
  }
  const auto part = [](const std::vector<double>& added, const char* when) {
    return added.empty() ? "" : fixed(support::median(added), 3) + " s " + when;
  };
  const std::string both = joined({part(first, "on a first run"), part(warm, "warm")});
  return both.empty() ? "" : line("  Added to the whole run, median: " + both);
}

std::string means_text(const Results& results) {
  const std::vector<ClockRow> rows = clock_rows(results);
  std::string text;
  for (const char* clock : {kKernelsClock, kRunClock, kOwnClock}) text += mean_text(rows, clock);
  if (text.empty()) return text;
  return "\nSpeed of cuport over nvcc, with 95% intervals\n" +
         line(left("", kClockWidth) + left("geometric mean", kSpeedWidth + 2) + right("cases", 6) +
              "   slowest") +
         text + added_text(rows);
}

std::string causes_text(const Results& results, const std::string& heading,
                        const std::function<std::string(const Program&)>& cause_of) {
  constexpr std::size_t kMostNames = 6;
  std::map<std::string, Words> by_cause;
  for (const Program& program : results.programs)
    if (const std::string cause = cause_of(program);
        !cause.empty() && cause != kOnlyBuilt && cause != kOtherDiffers)
      by_cause[cause].push_back(title_of(program.name, program.problem));
  std::vector<std::pair<std::string, Words>> ranked(by_cause.begin(), by_cause.end());
  std::ranges::stable_sort(ranked, std::greater(), [](auto& each) { return each.second.size(); });
  std::string text;
  for (auto& [cause, titles] : ranked) {
    const std::size_t count = titles.size();
    titles.resize(std::min(count, kMostNames));
    if (count > kMostNames) titles.push_back("and " + std::to_string(count - kMostNames) + " more");
    text += wrapped(right(std::to_string(count), 6) + "  ", cause + " [" + joined(titles) + "]");
  }
  return text.empty() ? "" : heading + ":\n" + text;
}

std::string counts_text(const Results& results) {
  const std::vector<Program>& all = results.programs;
  const auto count = [&](auto holds) { return std::to_string(std::ranges::count_if(all, holds)); };
  std::set<std::string> names;
  for (const Program& program : all) names.insert(program.name);
  const std::string programs =
      std::to_string(names.size()) + (names.size() == 1 ? " program" : " programs");
  std::string text = "Of " +
                     (names.size() == all.size() ? "" : std::to_string(all.size()) + " cases of ") +
                     programs + ": " + count(&Program::built) + " built";
  if (!only_builds(results))
    text += ", " +
            count([](const Program& it) { return it.verification == Verification::Matched; }) +
            " matched, " + count(&Program::timed) + " timed";
  return "\n" + line(text + ".");
}

} // namespace

bool only_builds(const Results& results) { return value_of(results.method, "stage") == "build"; }

std::string opening_text(const Results& results) {
  const std::string sides = sides_text(results) + "\n";
  if (only_builds(results)) return sides;
  const auto both = [](const std::string& name) { return right(name, kTimeWidth * 2); };
  const std::string runs = right("first", kTimeWidth) + right("warm", kTimeWidth);
  const std::string start(kClockWidth, ' ');
  if (!results.sides[kCuda].skipped.empty())
    return sides + line(start + runs + right("spread", kTimeWidth));
  return sides + line(start + both("cuda") + both("opencl") + "   speed, with its 95% interval") +
         line(start + runs + runs + "   " + left("first", kSpeedWidth + 1) + "warm");
}

std::string case_text(const Results& part, bool only_builds) {
  const Program& program = part.programs.at(0);
  const bool was_compared = program.built && !only_builds;
  std::string text = line(title_of(program.name, program.problem) +
                          (was_compared ? ": " + std::string(name_of(program.verification)) : ""));
  for (const ClockRow& row : clock_rows(part))
    text += row_text(row, part.sides[kCuda].skipped.empty());
  if (only_builds) text += builds_text(part);
  std::set<std::string> labels;
  for (const Measurement& row : part.measurements) {
    if (row.role != Role::Program) continue;
    for (const std::string& label : row.labels)
      if (!label.starts_with("unchecked")) labels.insert(label);
    if (row.status == Status::Ok || row.message == kOnlyBuilt || row.message == kOtherDiffers)
      continue;
    text +=
        wrapped("  " + row.side + (row.variant == kKernelsClock ? "" : ", " + row.variant) + ": ",
                row.message);
  }
  if (program.cause.starts_with("unchecked") && !program.message.empty())
    text += wrapped("  ", program.cause + " (" + program.message + ")");
  return labels.empty() ? text : text + wrapped("  ^ ", joined({labels.begin(), labels.end()}));
}

std::string closing_text(const Results& results, std::size_t cases) {
  std::string text = means_text(results) + counts_text(results);
  text += causes_text(results, "What blocks the rest",
                      [](const Program& it) { return it.timed ? "" : it.cause; });
  text += causes_text(results, "Timed, but with a gap",
                      [](const Program& it) { return it.timed ? it.cause : ""; });
  text += causes_text(results, "What fails under nvcc",
                      [](const Program& it) { return it.cuda_cause; });
  if (results.interrupted)
    text += line("Stopped with " + std::to_string(cases - results.programs.size()) + " of " +
                 std::to_string(cases) + " to go. Run the same command to go on.");
  return text;
}

} // namespace cuport::suite
