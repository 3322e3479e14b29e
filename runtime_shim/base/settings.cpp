#include "runtime_shim/base/settings.h"

#include "runtime_shim/base/error.h"
#include "runtime_shim/commands/reference.h"

#include <cstdlib>
#include <initializer_list>
#include <string_view>

namespace cuport::runtime {
namespace {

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
  if (const char* chosen = std::getenv("CUPORT_CACHE_DIR")) return chosen;
  const std::string base = user_cache_folder();
  return base.empty() ? "" : base + "/cuport";
}

} // namespace

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

std::string user_cache_folder() {
  if (std::string base = variable("XDG_CACHE_HOME"); !base.empty()) return base;
  const std::string home = variable("HOME");
  return home.empty() ? "" : home + "/.cache";
}

Settings read_settings() {
  Settings read;
  if (reference_library()) return read; // They are meant for the device that it is compared with.
  read.device = variable("CUPORT_DEVICE");
  read.cache_folder = cache_folder();
  read.memory = static_cast<MemoryChoice>(
      choice("CUPORT_MEMORY", {"auto", "coarse", "addresses", "buffers"}, read.problem));
  read.sub_group_size = 32 * choice("CUPORT_SUB_GROUP_SIZE", {"auto", "32", "64"}, read.problem);
  read.portable_only = choice("CUPORT_FORM", {"auto", "portable"}, read.problem) != 0;
  read.log = choice("CUPORT_LOG", {"0", "1"}, read.problem) != 0;
  read.specialize = choice("CUPORT_SPECIALIZE", {"0", "1"}, read.problem) != 0;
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
