// A results file that is accepted can be shown, and is written and read again with the same
// meaning.
#include "bench/results/json.h"
#include "bench/results/table.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace cuport;
  bench::Results results;
  try {
    results = bench::parse_results(fuzz::as_text(data, size));
  } catch (const bench::BadResults&) {
    return 0;
  }
  fuzz::require(bench::results_text(results).find('\x1b') == std::string::npos);
  fuzz::require(bench::parse_results(bench::to_json(results)) == results);
  return 0;
}
