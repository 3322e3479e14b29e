#include "cli/report.h"

#include "bench/report/csv.h"
#include "bench/report/page.h"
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

} // namespace

int report(const ReportOptions& options) {
  for (const std::string& output : {options.output, options.csv})
    refuse_results_as_output(output, options.files);
  if (fs::path(options.csv).lexically_normal() == fs::path(options.output).lexically_normal())
    throw std::runtime_error("the page and the CSV need names of their own");

  std::vector<bench::File> files;
  const std::vector<std::string> names = bench::short_names(options.files);
  for (std::size_t index = 0; index < names.size(); ++index) {
    try {
      files.push_back({names[index], bench::read_results(options.files[index])});
    } catch (const bench::BadResults& error) {
      std::cerr << "cuport: error: " << bench::printable(error.what()) << '\n';
    }
  }
  if (files.size() != names.size()) return kCannotRun;

  const bench::Report report = bench::make_report(files);
  support::OutputFile page(options.output);
  page.write(report.html);
  if (!options.csv.empty()) {
    std::string text = bench::csv_header();
    for (const bench::File& file : files) text += bench::csv_rows(file.results);
    support::write_file(options.csv, text);
  }
  page.commit();
  for (const std::string& warning : report.warnings)
    std::cerr << "cuport: warning: " << bench::printable(warning) << '\n';
  return kSuccess;
}

} // namespace cuport::cli
