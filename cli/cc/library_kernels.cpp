#include "cli/cc/library_kernels.h"

#include "cli/cc/system.h"
#include "module/library.h"
#include "module/library_object.h"
#include "module/serialize.h"

#include <filesystem>

namespace cuport::driver {

std::string library_as_assembly(const std::string& library, module::Module module,
                                const std::string& file) {
  // The folder in which the toolkit was built means nothing to its users.
  const auto renamed = [&](const std::string& path) {
    return module::library_source(library, std::filesystem::path(path).filename());
  };
  module.source_file = renamed(module.source_file);
  for (module::Kernel& kernel : module.kernels) kernel.file = renamed(kernel.file);
  write_file(file, module::serialize(module));
  return module::library_assembly(module, file);
}

} // namespace cuport::driver
