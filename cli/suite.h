// `cuport suite`: its command line, and what it prints.
#pragma once

#include <string>
#include <vector>

namespace CLI {
class App;
} // namespace CLI

namespace cuport::cli {

// `arguments` is the whole command line, for the record. Running it sets `status`.
void add_suite(CLI::App& app, const std::vector<std::string>& arguments, int& status);

} // namespace cuport::cli
