#include "runtime_shim/opencl/compiler_rand.h"

#include "runtime_shim/base/loaded_object.h"
#include "support/never_destroyed.h"
#include "support/shared_library.h"

#include <sys/random.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <set>
#include <string>

namespace cuport::runtime {
namespace {

// The starts of their libraries' names.
constexpr std::array kCompilers = {"libnvidia-nvvm", "libamd_comgr", "libLLVM", "libcommon_clang",
                                   "libintelocl"};

// The loader's lock guards this, since it is used only inside `for_each`.
struct Separated {
  std::set<std::string, std::less<>> paths;
};

int draw() {
  int bits = 0;
  return getrandom(&bits, sizeof bits, 0) < 0 ? 0 : bits & RAND_MAX;
}

void ignore_seed(unsigned /*seed*/) {}

bool is_compiler(std::string_view path) {
  const std::string_view name = path.substr(path.rfind('/') + 1);
  return std::ranges::any_of(kCompilers,
                             [&](const char* start) { return name.starts_with(start); });
}

} // namespace

void separate_compilers_rand() {
  auto& separated = support::never_destroyed<Separated>().paths;
  std::vector<std::string> found;
  LoadedObject::for_each([&](const LoadedObject& object) {
    if (is_compiler(object.path()) && !separated.contains(object.path()))
      found.emplace_back(object.path());
  });
  for (const std::string& path : found) {
    // Waits if another thread is still loading it, and keeps it loaded.
    if (!support::SharedLibrary(path, RTLD_LAZY | RTLD_NOLOAD)) continue;
    LoadedObject::for_each([&](const LoadedObject& object) {
      if (object.path() != path || !separated.insert(path).second) return;
      object.redirect("rand", reinterpret_cast<void*>(draw));
      object.redirect("srand", reinterpret_cast<void*>(ignore_seed));
    });
  }
}

} // namespace cuport::runtime
