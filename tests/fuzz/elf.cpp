// Any bytes give names that are in them, and any name can be put in its normal form.
#include "verify/cuda/elf.h"
#include "tests/fuzz/fuzz.h"
#include "verify/names/names.h"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace cuport;
  const std::string_view bytes = fuzz::as_text(data, size);
  cuda::DeviceNames found = cuda::names_in_cubin(bytes);
  found.merge(cuda::names_in_program(bytes));
  for (const auto& symbols : {found.kernels, found.variables, found.unrepeatable})
    for (const std::string& symbol : symbols) {
      fuzz::require(bytes.find(symbol) != bytes.npos);
      names::selects("a*", symbol);
    }
  cuda::source_of_device_code(bytes, 0);
  return 0;
}
