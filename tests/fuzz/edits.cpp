// A file of edited kernels is refused, or gives a form that can be written out.
#include "module/edits.h"
#include "module/source.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace cuport::module;
  Kernel kernel{.entry = "k", .forms = {{}}};
  kernel.forms[0].parameters = {{ParameterKind::Pointer, "rows", "rows_type"},
                                {ParameterKind::Value, "n", "const uint"}};
  try {
    if (EditedKernels("edited.cl", cuport::fuzz::as_text(data, size)).apply_to(kernel))
      cuport::fuzz::require(!whole_source(kernel.entry, kernel.forms.at(0)).empty());
  } catch (const EditError&) {
    return 0;
  }
  return 0;
}
