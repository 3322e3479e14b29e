#include "cli/cc/explain.h"

#include "module/source.h"

#include <sstream>

namespace cuport::driver {

std::string explain_forms(const module::Module& module) {
  std::ostringstream text;
  for (const module::Kernel& kernel : module.kernels) {
    text << kernel.file << ':' << kernel.line << ": kernel '" << kernel.source_name << "'"
         << (kernel.forms.empty() ? " was not translated\n" : "\n");
    for (const module::Form& form : kernel.forms)
      text << "  " << name_of(form.target) << ": " << name_of(form.lowering)
           << (form.reason.empty() ? "" : " (" + form.reason + ")") << '\n';
  }
  return text.str();
}

} // namespace cuport::driver
