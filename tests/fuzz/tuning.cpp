// A tuning file that is accepted is written and read again with the same meaning.
#include "libraries/blas/gemm/tuning_file.h"
#include "tests/fuzz/fuzz.h"

#include <stdexcept>

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace cuport;
  std::string written;
  try {
    written = blas::to_text(blas::parse_tuning(fuzz::as_text(data, size)));
  } catch (const std::runtime_error&) {
    return 0;
  }
  fuzz::require(blas::to_text(blas::parse_tuning(written)) == written);
  return 0;
}
