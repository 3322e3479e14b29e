// A file of edited kernels is refused, or its kernel takes the translation's place. What the driver
// then gets takes the same arguments, and defines one kernel, since a mistake in another
// must not cost this one.
#include "module/edits.h"
#include "module/source.h"
#include "tests/fuzz/fuzz.h"

#include <algorithm>

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace cuport::module;
  using cuport::fuzz::require;
  const std::vector<Parameter> passed = {{ParameterKind::Pointer, "rows", "rows_type"},
                                         {ParameterKind::Value, "n", "const uint"}};
  Kernel kernel{.entry = "k", .forms = {{}, {}}};
  for (Form& form : kernel.forms) form.parameters = passed;
  try {
    const EditedKernels edits("edited.cl", cuport::fuzz::as_text(data, size));
    const bool has_kernel = std::ranges::count(edits.entries(), kernel.entry) != 0;
    require(edits.apply_to(kernel) == has_kernel);
    if (!has_kernel) return 0;
  } catch (const EditError&) {
    require(kernel.forms.size() == 2);
    return 0;
  }
  require(kernel.forms.size() == 1);
  const Form& form = kernel.forms[0];
  require(std::ranges::equal(form.parameters, passed, {}, &Parameter::kind, &Parameter::kind));
  const EditedKernels built("built.cl", whole_source(kernel.entry, form));
  require(built.entries().size() == 1);
  return 0;
}
