#include "runtime_shim/kernels/edited_kernels.h"

#include "module/edits.h"
#include "module/library.h"
#include "runtime_shim/base/error.h"
#include "support/environment.h"
#include "support/never_destroyed.h"

#include <algorithm>
#include <utility>

namespace cuport::runtime {
namespace {

struct Edits {
  Edits() {
    const std::string path = support::variable("CUPORT_KERNELS");
    try {
      if (!path.empty()) file = module::EditedKernels::read(path);
    } catch (const module::EditError& error) {
      problem = error.what();
    }
  }

  std::optional<module::EditedKernels> file;
  std::string problem;
  bool is_reported = false;
};

void refuse(module::Kernel& kernel, const std::string& why) {
  kernel.forms.clear();
  kernel.error = std::string(kRefusedEdit) + why;
}

} // namespace

void apply_edited_kernels(module::Module& module) {
  if (!module::library_of(module).empty()) return;
  const Edits& edits = support::never_destroyed<Edits>();
  for (module::Kernel& kernel : module.kernels) {
    try {
      if (!edits.problem.empty()) refuse(kernel, edits.problem);
      if (!edits.file) continue;
      // Watching takes the global offset, which edited code may count on.
      if (std::ranges::count(edits.file->entries(), kernel.entry) != 0) kernel.notes_waits = false;
      edits.file->apply_to(kernel);
    } catch (const module::EditError& error) {
      refuse(kernel, error.what());
    }
  }
}

void report_unused_edits(bool (*program_has)(const std::string& entry)) {
  auto& edits = support::never_destroyed<Edits>();
  if (!edits.file || std::exchange(edits.is_reported, true)) return;
  std::vector<std::string> unused = edits.file->entries();
  std::erase_if(unused, program_has);
  for (const std::string& entry : unused)
    report(std::string(kRefusedEdit) + "the program has no kernel '" + entry + "', so that of " +
           edits.file->path() + " is not used");
}

} // namespace cuport::runtime
