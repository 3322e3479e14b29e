#include "runtime_shim/base/settings.h"

#include "runtime_shim/base/error.h"
#include "support/cache_folder.h"
#include "support/environment.h"

#include <cstdlib>
#include <initializer_list>
#include <string_view>

namespace cuport::runtime {
namespace {

using support::variable;

// The position of the variable's value among the choices. The first is the default.
unsigned choice(const char* name, std::initializer_list<std::string_view> choices,
                std::string& problem) {
  const std::string value = variable(name);
  if (value.empty()) return 0;
  std::string listed;
  unsigned position = 0;
  for (const std::string_view known : choices) {
    if (known == value) return position;
    listed.append(position++ ? ", " : "").append(known);
  }
  problem = std::string(name) + " is '" + value + "'; it must be one of: " + listed;
  return 0;
}

std::string cache_folder() {
  if (const auto chosen = support::optional_variable("CUPORT_CACHE_DIR")) return *chosen;
  const std::string base = support::user_cache_folder();
  return base.empty() ? "" : base + "/cuport";
}

} // namespace

Settings read_settings() {
  Settings read;
  read.launches_block = std::strtol(variable("CUDA_LAUNCH_BLOCKING").c_str(), nullptr, 10) != 0;
  read.reference_library = variable("CUPORT_REFERENCE_LIBRARY");
  // The rest are meant for the device that the reference is compared with.
  if (!read.reference_library.empty()) return read;
  read.device = variable("CUPORT_DEVICE");
  read.cache_folder = cache_folder();
  read.memory = static_cast<MemoryChoice>(
      choice("CUPORT_MEMORY", {"auto", "coarse", "addresses", "buffers", "fine"}, read.problem));
  if (variable("CUDA_MODULE_LOADING") == "EAGER") read.loading = Loading::Eager;
  if (variable("CUDA_MODULE_LOADING") == "LAZY") read.loading = Loading::Lazy;
  read.sub_group_size = 32 * choice("CUPORT_SUB_GROUP_SIZE", {"auto", "32", "64"}, read.problem);
  read.portable_only = choice("CUPORT_FORM", {"auto", "portable"}, read.problem) != 0;
  read.log = choice("CUPORT_LOG", {"0", "1"}, read.problem) != 0;
  const unsigned specialize = choice("CUPORT_SPECIALIZE", {"0", "1", "eager"}, read.problem);
  read.specialize = specialize != 0;
  read.specialize_eagerly = specialize == 2;
  return read;
}

const Settings& settings() {
  static const Settings* const read = new Settings(read_settings());
  return *read;
}

void trace(const std::string& message) {
  if (settings().log) report(message);
}

} // namespace cuport::runtime
