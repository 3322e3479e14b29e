#include "bench/report/csv.h"

#include "bench/report/words.h"
#include "bench/results/figures.h"

#include <algorithm>
#include <cctype>
#include <charconv>

namespace cuport::bench {
namespace {

// "1e5", "3/4", "12:30", "sep2" or "true".
bool looks_like_value(const std::string& text) {
  std::string letters;
  for (const unsigned char each : text)
    if (std::isalpha(each) || each > 127) letters += static_cast<char>(std::tolower(each));
  if (letters == "true" || letters == "false") return true;
  if (text.find_first_of("0123456789") == std::string::npos) return false;
  constexpr std::string_view kMonths = " january february march april may june july august "
                                       "september october november december";
  return letters.empty() || letters == "e" || letters == "am" || letters == "pm" ||
         (letters.size() >= 3 && kMonths.find(' ' + letters) != std::string_view::npos);
}

std::string text_cell(const std::string& raw) {
  const std::string text = printable(raw);
  const std::size_t first = text.find_first_not_of(' ');
  if (first == std::string::npos) return "";
  const bool is_formula = std::string_view("=+-@").find(text[first]) != std::string_view::npos;
  std::string cell = is_formula || looks_like_value(text) ? "\"'" : "\"";
  for (const char each : text) cell.append(each == '"' ? 2 : 1, each);
  return cell + '"';
}

std::string number_cell(double value, int digits) {
  char text[32];
  return {text, std::to_chars(text, std::end(text), value, std::chars_format::general, digits).ptr};
}

// Collects a row's names and cells together, so that the header cannot fall out of step.
class Row {
public:
  void text(const std::string& name, const std::string& value) { add(name, text_cell(value)); }
  // Zero is "not known", as in the results.
  void figure(const std::string& name, double value) { given(name, value, value != 0); }
  void given(const std::string& name, double value, bool is_known, int digits = 6) {
    add(name, is_known ? number_cell(value, digits) : "");
  }
  void count(const std::string& name, double value) { given(name, value, value != 0, 15); }

  void timing(const std::string& prefix, const Timing& time) {
    figure(prefix + "median_seconds", time.median);
    figure(prefix + "least_seconds", time.least);
    figure(prefix + "most_seconds", time.most);
    given(prefix + "spread", time.spread, time.count > 0);
    count(prefix + "samples", time.count);
  }
  void ratio(const std::string& name, const std::optional<Ratio>& ratio) {
    figure(name, ratio ? ratio->speed : 0);
    text(name + "_within_noise", !ratio ? "" : ratio->within_noise ? "yes" : "no");
  }

  std::string names() const { return names_.substr(1) + "\r\n"; }
  std::string cells() const { return cells_.substr(1) + "\r\n"; }

private:
  void add(const std::string& name, const std::string& cell) {
    names_.append(",") += name;
    cells_.append(",") += cell;
  }

  std::string names_, cells_;
};

void add_figures(Row& row, const Measurement& measurement, const Figures& figures) {
  row.timing("", measurement.time);
  row.timing("with_transfers_", measurement.with_transfers.value_or(Timing()));
  row.figure("build_seconds", measurement.build_seconds);
  row.count("launches", static_cast<double>(measurement.launches));
  row.figure("rate", figures.rate);
  row.text("unit", measurement.work.unit);
  row.figure("gflops", figures.gflops);
  row.figure("gigabytes_per_second", figures.gigabytes);
  row.figure("roofline_share", figures.roofline_share);
  row.text("reference", figures.reference ? figures.reference->side : "");
  row.ratio("to_reference", figures.to_reference);
  row.ratio("to_reference_with_transfers", figures.to_reference_with_transfers);
  row.ratio("to_cpu", figures.to_cpu);
  row.ratio("to_cpu_with_transfers", figures.to_cpu_with_transfers);
  row.figure("watts", measurement.watts);
  row.figure("gflops_per_watt", figures.gflops_per_watt);
  row.given("slowdown", figures.slowdown, !measurement.sustained.empty());
}

Row row_of(const Results& results, const Side& side, const Measurement& measurement,
           const Figures& figures) {
  std::vector<std::string> labels = side.labels;
  labels.insert(labels.end(), measurement.labels.begin(), measurement.labels.end());
  Row row;
  row.text("workload", measurement.workload);
  row.text("variant", measurement.variant);
  row.text("side", side.id);
  row.text("role", measurement.workload.empty() ? "" : std::string(name_of(measurement.role)));
  row.count("size", measurement.work.size);
  row.text("problem", joined(measurement.problem));
  row.text("launch", joined(measurement.launch));
  row.text("status", std::string(name_of(measurement.status)));
  row.text("message", measurement.message);
  row.text("labels", joined(labels));
  add_figures(row, measurement.status == Status::Ok ? measurement : Measurement(), figures);
  row.text("device", side.device.name);
  row.text("pci", side.device.pci);
  row.text("driver", side.device.driver);
  row.text("compiler", side.compiler);
  row.text("flags", side.flags);
  row.text("source_hash", results.source_hash);
  row.text("host", results.host);
  row.given("rank", results.rank, results.ranks > 0, 15);
  row.text("started", results.started);
  const bool has_first_run = measurement.status == Status::Ok && measurement.first_run;
  row.timing("first_run_", has_first_run ? *measurement.first_run : Timing());
  return row;
}

} // namespace

std::string csv_header() { return row_of({}, {}, {}, {}).names(); }

std::string csv_rows(const Results& results) {
  std::string text;
  const std::vector<Figures> figures = figures_of(results);
  for (std::size_t index = 0; index < figures.size(); ++index) {
    const Measurement& measurement = results.measurements[index];
    if (const Side* side = results.side(measurement.side))
      text += row_of(results, *side, measurement, figures[index]).cells();
  }
  for (const Side& side : results.sides)
    if (!side.skipped.empty())
      text +=
          row_of(results, side, {.status = Status::Skipped, .message = side.skipped}, {}).cells();
  return text;
}

} // namespace cuport::bench
