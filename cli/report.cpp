#include "cli/report.h"

#include "bench/report/csv.h"
#include "bench/report/page.h"
#include "bench/report/prices.h"
#include "bench/report/words.h"
#include "bench/results/json.h"
#include "cli/status.h"
#include "support/output_file.h"

#include <iostream>

namespace cuport::cli {
namespace {

namespace fs = std::filesystem;

// `cuport report -o *.json` must not cost the first of them.
void refuse_results_as_output(const std::string& output, const std::vector<std::string>& inputs) {
  std::error_code ignored;
  bool is_results = fs::path(output).extension() == ".json";
  for (const std::string& input : inputs) is_results |= fs::equivalent(input, output, ignored);
  if (is_results)
    throw std::runtime_error("'" + output + "' names a results file; choose another output");
}

// Says what is wrong with each file that cannot be read, and then returns nothing.
std::optional<bench::Merged> read_and_merge(const ReportOptions& options) {
  const std::vector<std::string>& paths = options.files;
  std::vector<bench::File> files;
  std::vector<bench::VerifyFile> verify_files;
  const std::vector<std::string> names = bench::short_names(paths);
  for (std::size_t index = 0; index < names.size(); ++index) {
    try {
      auto content = bench::read_results_or_verified(paths[index]);
      if (auto* results = std::get_if<bench::Results>(&content))
        files.push_back(
            {.name = names[index], .results = std::move(*results), .is_apart = options.by_file});
      else
        verify_files.push_back({names[index], std::get<bench::Verified>(std::move(content))});
    } catch (const bench::BadResults& error) {
      std::cerr << "cuport: error: " << bench::printable(error.what()) << '\n';
    }
  }
  if (files.size() + verify_files.size() != names.size()) return std::nullopt;
  return bench::merge_files(std::move(files), std::move(verify_files));
}

} // namespace

int report(const ReportOptions& options) {
  for (const std::string& output : {options.output, options.csv})
    refuse_results_as_output(output, options.files);
  if (fs::path(options.csv).lexically_normal() == fs::path(options.output).lexically_normal())
    throw std::runtime_error("the page and the CSV need names of their own");

  std::optional<bench::Merged> merged = read_and_merge(options);
  if (!merged) return kCannotRun;
  bench::set_prices(options.prices, merged->entrants);

  const bench::Report report = bench::make_report(*merged);
  support::OutputFile page(options.output);
  page.write(report.html);
  if (!options.csv.empty()) {
    std::string text = bench::csv_header();
    for (const bench::File& file : merged->files) text += bench::csv_rows(file.results);
    support::write_file(options.csv, text);
  }
  page.commit();
  if (options.output == "-" || options.csv == "-")
    std::cerr << report.summary;
  else
    support::write_file("-", report.summary);
  for (const std::string& warning : report.warnings)
    std::cerr << "cuport: warning: " << bench::printable(warning) << '\n';
  return kSuccess;
}

} // namespace cuport::cli
