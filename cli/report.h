// `cuport report`: results files as one page.
#pragma once

#include <string>
#include <vector>

namespace cuport::cli {

struct ReportOptions {
  std::vector<std::string> files;
  std::string output = "report.html";
  std::string csv;                 // Empty for none.
  std::vector<std::string> prices; // "H100=25000"
  bool by_file = false;
};

// Returns the exit status. Throws if an output cannot be written.
int report(const ReportOptions& options);

} // namespace cuport::cli
