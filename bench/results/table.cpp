#include "bench/results/table.h"

#include "bench/results/figures.h"
#include "bench/results/text.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <set>

namespace cuport::bench {
namespace {

constexpr std::size_t kNameWidth = 25, kSideWidth = 9;

std::string percent(double share) { return fixed(100 * share, share < 0.0995 ? 1 : 0) + "%"; }

std::string with_exponent(double value) {
  char text[32];
  std::snprintf(text, sizeof text, "%.1e", value);
  return text;
}

std::string speed(const std::optional<Ratio>& ratio, int places) {
  if (!ratio) return "";
  const bool is_near_one = ratio->speed > 0.1 && ratio->speed < 10;
  return (is_near_one ? fixed(ratio->speed, places) : figure(ratio->speed)) +
         (ratio->within_noise ? "~" : " ");
}

// "sections 16x16 4"
std::string short_name(const Measurement& measurement) {
  std::string name = measurement.variant;
  for (const auto& value : measurement.launch) name += " " + value.second;
  return name;
}

std::string full_name(const Measurement& it) {
  return joined({it.variant, words(it.problem), words(it.launch)});
}

std::string peak_text(double peak, const std::string& unit) {
  return peak > 0 ? figure(peak * 1e-9) + unit : "";
}

std::string matrix_peaks_text(const Roofline& roofline) {
  std::string text;
  for (std::size_t i = 0; i < kMatrixTypes.size(); ++i) {
    const std::string unit = std::string(text.empty() ? " GOPS " : " ") + kMatrixTypes[i];
    text = joined({text, peak_text(roofline.matrix_operations[i], unit)});
  }
  return text;
}

std::string roofline_text(const Roofline& roofline) {
  return joined({peak_text(roofline.float_operations, " GFLOPS float"),
                 peak_text(roofline.double_operations, " double"),
                 peak_text(roofline.int_operations, " int"), peak_text(roofline.bytes, " GB/s")});
}

std::string side_text(const Side& side) {
  const std::string indent(kSideWidth, ' ');
  if (!side.skipped.empty()) return wrapped(left(side.id, kSideWidth), "skipped: " + side.skipped);
  const Device& device = side.device;
  const std::string processors =
      device.processors > 0 ? std::to_string(device.processors) + " processors" : "";
  std::string text = wrapped(
      left(side.id, kSideWidth),
      joined({device.name, processors, device.pci, device.platform, device.driver, side.compiler}));
  const auto add = [&](const char* heading, const std::string& what) {
    if (!what.empty()) text += wrapped(indent + heading, what);
  };
  add("peak: ", roofline_text(side.roofline));
  add("peak of matrix products: ", matrix_peaks_text(side.roofline));
  add("set: ", words(side.environment, "="));
  add("not like for like: ", joined(side.labels));
  add("no power: ", side.power_missing);
  return text;
}

// A column with nothing in it is left out.
class Grid {
public:
  struct Column {
    std::string heading;
    std::size_t width;
  };
  explicit Grid(std::vector<Column> columns) : columns_(std::move(columns)) {}

  void add_text(std::string lines) { rows_.push_back({std::move(lines)}); }
  void add_row(std::string start, std::vector<std::string> cells) {
    rows_.push_back({std::move(start), std::move(cells)});
  }

  std::string text(const std::string& title) const {
    std::vector<bool> is_used(columns_.size());
    std::vector<std::string> headings;
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      headings.push_back(columns_[column].heading);
      for (const Row& row : rows_)
        if (!row.cells.empty() && !row.cells[column].empty()) is_used[column] = true;
    }
    const auto print = [&](std::string start, const std::vector<std::string>& cells) {
      for (std::size_t column = 0; column < cells.size(); ++column)
        if (is_used[column]) start += right(cells[column], columns_[column].width);
      return line(start);
    };
    const bool is_long = title.size() >= kNameWidth + kSideWidth;
    std::string text = (is_long ? line(title) : "") +
                       print(left(is_long ? "" : title, kNameWidth + kSideWidth), headings);
    for (const Row& row : rows_)
      text += row.cells.empty() ? row.start : print(row.start, row.cells);
    return text;
  }

private:
  struct Row {
    std::string start;
    std::vector<std::string> cells;
  };
  std::vector<Column> columns_;
  std::vector<Row> rows_;
};

struct Row {
  const Measurement& measurement;
  const Figures& figures;
};

// A name that is too long gets a line of its own, and one that repeats is left out.
std::string start_of(const Measurement& it, std::string& last_name, Grid& grid) {
  std::string name = "  " + short_name(it);
  if (std::exchange(last_name, name) == name) {
    name.clear();
  } else if (name.size() >= kNameWidth) {
    grid.add_text(wrapped("  ", std::exchange(name, "").substr(2)));
  }
  return left(name, kNameWidth) + left(it.side, kSideWidth);
}

void add_times(const Row& row, const std::string& start, const std::string& unit, Grid& grid) {
  const auto& [it, figures] = row;
  if (it.status != Status::Ok) {
    const std::string status(name_of(it.status));
    return grid.add_text(
        wrapped(start + " ", (it.status == Status::Wrong ? "WRONG" : status) + ": " + it.message));
  }
  const bool has_rate = figures.rate > 0 && it.work.unit == unit;
  grid.add_row(start, {it.launches > 0 ? std::to_string(it.launches) : "", duration(it.time.median),
                       percent(it.time.spread), std::to_string(it.time.count),
                       has_rate ? figure(figures.rate) : "",
                       figures.roofline_share > 0 ? percent(figures.roofline_share) : "",
                       speed(figures.to_reference, 3), speed(figures.to_cpu, 2),
                       it.with_transfers ? duration(it.with_transfers->median) : "",
                       it.error > 0 ? with_exponent(it.error) : ""});
  if (!it.labels.empty())
    grid.add_text(wrapped(std::string(kNameWidth, ' ') + "^ ", joined(it.labels)));
}

// With each problem's rows together, in the order in which the problems came.
std::string times_text(const Results& results, const std::vector<Row>& rows) {
  const auto has_unit = [](const Row& row) { return !row.measurement.work.unit.empty(); };
  const auto first = std::find_if(rows.begin(), rows.end(), has_unit);
  const std::string unit = first == rows.end() ? "" : first->measurement.work.unit;
  const Side* const reference = reference_side(results);
  Grid grid({{"launches", 10},
             {"time", 9},
             {"spread", 7},
             {"n", 4},
             {unit, 9},
             {"roof", 6},
             {"vs " + (reference ? reference->id : "") + " ", 11},
             {"vs cpu ", 9},
             {"+copies", 9},
             {"error", 9}});
  std::set<Pairs> done;
  for (const Row& leader : rows) {
    const Pairs& problem = leader.measurement.problem;
    if (!done.insert(problem).second) continue;
    const std::string& own_unit = leader.measurement.work.unit;
    const std::string in = own_unit.empty() || own_unit == unit ? "" : " (in " + own_unit + ")";
    if (!problem.empty()) grid.add_text(wrapped(" ", words(problem) + in));
    std::string last_name;
    for (const Row& row : rows)
      if (row.measurement.problem == problem)
        add_times(row, start_of(row.measurement, last_name, grid), own_unit, grid);
  }
  return grid.text(rows.front().measurement.workload);
}

std::string builds_text(const Results& results, const std::vector<Row>& rows) {
  std::vector<std::string> parts;
  for (const Side& side : results.sides) {
    double seconds = 0;
    for (const Row& row : rows)
      if (row.measurement.side == side.id) seconds += row.measurement.build_seconds;
    if (seconds > 0) parts.push_back(side.id + " " + duration(seconds));
  }
  return parts.empty() ? "" : wrapped(" building, apart from all times: ", joined(parts));
}

std::string power_text(const std::vector<Row>& rows) {
  std::string text;
  for (const auto& [it, figures] : rows) {
    if (it.status != Status::Ok || it.watts <= 0) continue;
    const std::string efficiency =
        figures.gflops_per_watt > 0 ? figure(figures.gflops_per_watt) + " GFLOPS/W"
        : figures.rate_per_watt > 0 ? figure(figures.rate_per_watt) + " " + it.work.unit + "/W"
                                    : "";
    text += wrapped(left("  " + short_name(it), kNameWidth) + left(it.side, kSideWidth) +
                        right(figure(it.watts) + " W", 9) + right(efficiency, 18) + "  ",
                    words(it.problem));
  }
  return text.empty() ? "" : " power, under a load that is held\n" + text;
}

std::string sustained_text(const Row& row) {
  constexpr std::size_t kMostLines = 10;
  const auto& [it, figures] = row;
  const std::vector<Window>& windows = it.sustained;
  const auto known = [](double value) { return value > 0 ? fixed(value, 0) : ""; };
  Grid grid({{"time", 9}, {it.work.unit, 9}, {"W", 6}, {"MHz", 6}, {"C", 5}});
  const std::size_t lines = std::min(windows.size(), kMostLines);
  for (std::size_t index = 0; index < lines; ++index) {
    const Window& at = windows[index * (windows.size() - 1) / std::max<std::size_t>(lines - 1, 1)];
    grid.add_row(left("  after " + fixed(at.at, 1) + " s", kNameWidth + kSideWidth),
                 {duration(at.seconds), figure(figures.rate * it.time.median / at.seconds),
                  known(at.watts), known(at.megahertz), known(at.celsius)});
  }
  std::set<std::string> reasons;
  for (const Window& window : windows) reasons.insert(window.throttle);
  const std::string throttling = joined({reasons.begin(), reasons.end()});
  std::string verdict = figures.slowdown > std::max(2 * kLeastNoise, it.time.spread)
                            ? "it lost " + percent(figures.slowdown) + " of its first speed"
                            : "it kept its first speed, within the noise";
  if (!throttling.empty()) verdict += "; the driver throttled it: " + throttling;
  return grid.text(" held on " + it.side + ": " + full_name(it)) + wrapped("  ", verdict);
}

std::string means_text(const Results& results) {
  const Means means = means_of(results);
  if (means.workloads.empty()) return "";
  const auto row = [](const std::string& name, double all, double largest) {
    return left("  " + name, 18) + right(fixed(all, 3), 9) + right(fixed(largest, 3), 9);
  };
  std::string text = "\n" + line("Speed of " + compared_side(results)->id + " over " +
                                 reference_side(results)->id + ", on the same kernels");
  text += line(left("", 18) + right("all", 9) + right("largest", 9) + "   slowest");
  for (const WorkloadMean& mean : means.workloads) {
    text += wrapped(row(mean.workload, mean.speed, mean.speed_at_largest) + "   ",
                    fixed(mean.slowest_speed, 3) + " " + full_name(*mean.slowest));
  }
  text += line(row("geometric mean", means.speed, means.speed_at_largest));
  const auto add_group = [&](const char* name, const GroupMean& group) {
    if (group.count == 0) return;
    text += line(left(name, 18) + right(fixed(group.speed, 3), 9) + left("", 12) +
                 std::to_string(group.count) + (group.count == 1 ? " kernel" : " kernels"));
  };
  add_group("    short kernels", means.short_kernels);
  if (means.short_kernels.count > 0) add_group("    the others", means.other_kernels);
  std::set<std::string> labels;
  for (const Side* side : {reference_side(results), compared_side(results)})
    labels.insert(side->labels.begin(), side->labels.end());
  for (const Measurement& each : results.measurements)
    if (each.role == Role::Kernel) labels.insert(each.labels.begin(), each.labels.end());
  if (!labels.empty())
    text += wrapped("  not like for like: ", joined({labels.begin(), labels.end()}));
  return text;
}

std::string crossovers_text(const Results& results) {
  std::string text;
  for (const Crossover& each : crossovers_of(results)) {
    const auto from = [&](const std::string& size) {
      if (size.empty()) return "not at " + each.largest;
      return (size == each.smallest ? "already at " : "from ") + size;
    };
    text += wrapped(left("  " + each.workload, 16) + left(each.side, kSideWidth) +
                        left(from(each.size), 25) + left(from(each.size_with_transfers), 25),
                    words(each.problem));
  }
  if (text.empty()) return text;
  return "\nWhere the device overtakes the CPU's best\n" +
         line(left("", 16 + kSideWidth) + left("kernel time", 25) + "with copies") + text;
}

std::string faults_text(const Results& results) {
  std::string text;
  int skipped = 0;
  for (const Measurement& it : results.measurements) {
    skipped += it.status == Status::Skipped;
    if (it.status != Status::Wrong && it.status != Status::Failed) continue;
    text += wrapped(it.status == Status::Wrong ? "WRONG: " : "FAILED: ",
                    it.workload + " " + full_name(it) + ", on " + it.side + ": " + it.message);
  }
  if (skipped > 0) text += std::to_string(skipped) + " skipped, for the reasons above.\n";
  if (results.interrupted) text += "Interrupted: the rest was not measured.\n";
  return text.empty() ? text : "\n" + text;
}

std::string legend_text(const Results& results) {
  const auto has_work = [](const Measurement& it) { return !it.work.unit.empty(); };
  std::string text = "time: the median of n samples. spread: the range of their middle half. vs: "
                     "the other's time over this one's; ~ marks a difference within the noise, "
                     "which is both spreads added, and at least 1%.";
  if (std::ranges::any_of(results.measurements, [](auto& it) { return it.time.drift > 0; }))
    text += " On a GPU it has 0.3 us more for each launch, by which processes differ.";
  if (std::ranges::any_of(results.measurements, [](auto& it) { return it.time.overhead > 0; }))
    text += " OpenCL's timer adds a few microseconds to each launch; ~ allows for that, and the "
            "kernels that it matters to get a mean of their own beside that of all.";
  if (std::any_of(results.measurements.begin(), results.measurements.end(), has_work))
    text += " cpu: the fastest baseline. roof: the share of the device's roofline, which data in a "
            "cache can pass. +copies: with the inputs' and outputs' transfers.";
  return results.measurements.empty() ? "" : "\n" + wrapped("", text);
}

} // namespace

std::string sides_text(const Results& results) {
  std::string text;
  if (results.ranks > 0)
    text += line("rank " + std::to_string(results.rank) + " of " + std::to_string(results.ranks) +
                 ", on " + results.host);
  for (const Side& side : results.sides) text += side_text(side);
  return text;
}

std::string workload_text(const Results& results, const std::string& workload) {
  const std::vector<Figures> figures = figures_of(results);
  std::vector<Row> rows;
  for (std::size_t index = 0; index < figures.size(); ++index)
    if (results.measurements[index].workload == workload)
      rows.push_back({results.measurements[index], figures[index]});
  if (rows.empty()) return "";
  std::string text =
      "\n" + times_text(results, rows) + builds_text(results, rows) + power_text(rows);
  for (const Row& row : rows)
    if (row.measurement.status == Status::Ok && !row.measurement.sustained.empty())
      text += sustained_text(row);
  return text;
}

std::string summary_text(const Results& results) {
  return legend_text(results) + crossovers_text(results) + means_text(results) +
         faults_text(results);
}

std::string results_text(const Results& results) {
  std::string text = sides_text(results);
  std::set<std::string> done;
  for (const Measurement& each : results.measurements)
    if (done.insert(each.workload).second) text += workload_text(results, each.workload);
  return text + summary_text(results);
}

} // namespace cuport::bench
