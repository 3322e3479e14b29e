// The totals of a timed run are written and read again with the same meaning.
#include "bench/user_program/run_log.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace cuport;
  const std::string written = lines_of(bench::parse_run_log(fuzz::as_text(data, size)).totals);
  const bench::RunLog again = bench::parse_run_log(written);
  fuzz::require(again.problem.empty() && lines_of(again.totals) == written);
  return 0;
}
