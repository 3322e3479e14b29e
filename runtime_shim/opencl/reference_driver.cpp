#include "runtime_shim/opencl/reference_driver.h"

#include "runtime_shim/base/error.h"
#include "runtime_shim/base/settings.h"
#include "support/shared_library.h"

#include <cstdlib>

namespace cuport::runtime {
namespace {

reference::Library* load_reference() {
  const std::string& path = settings().reference_library;
  if (path.empty()) return nullptr;
  // Globally, because the kernels that it loads call back into it.
  const support::SharedLibrary library(path, RTLD_NOW | RTLD_GLOBAL);
  const auto entry = library.find<reference::Library*(unsigned)>(reference::kEntryPoint);
  if (auto* loaded = entry ? entry(reference::kInterfaceVersion) : nullptr) return loaded;
  report(std::string("the CPU reference cannot be used: ") +
         (entry ? "this program was built by another release of cuport"
                : support::SharedLibrary::last_error()));
  std::_Exit(2);
}

} // namespace

reference::Library* reference_library() {
  static reference::Library* const library = load_reference();
  return library;
}

} // namespace cuport::runtime
