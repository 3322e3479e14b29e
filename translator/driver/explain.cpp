#include "translator/driver/explain.h"

namespace cuport::driver {
namespace {

const char* name_of(module::Target target) {
  switch (target) {
  case module::Target::Portable: return "portable";
  case module::Target::Nvidia: return "nvidia";
  case module::Target::Amd: return "amd";
  case module::Target::SubGroups: return "sub-groups";
  }
  return "";
}

const char* name_of(module::Lowering lowering) {
  switch (lowering) {
  case module::Lowering::AsWritten: return "as-written";
  case module::Lowering::NativeWarps: return "native-warps";
  case module::Lowering::ActiveFlag: return "active-flag";
  case module::Lowering::Resumable: return "resumable";
  }
  return "";
}

} // namespace

std::string explain_forms(const module::Module& module) {
  std::string text;
  for (const module::Kernel& kernel : module.kernels) {
    text += kernel.file + ":" + std::to_string(kernel.line) + ": kernel '" + kernel.source_name +
            "'" + (kernel.forms.empty() ? " was not translated\n" : "\n");
    for (const module::Form& form : kernel.forms) {
      text += std::string("  ") + name_of(form.target) + ": " + name_of(form.lowering);
      text += form.reason.empty() ? "\n" : " (" + form.reason + ")\n";
    }
  }
  return text;
}

} // namespace cuport::driver
