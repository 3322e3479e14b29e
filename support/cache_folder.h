// Where programs keep a user's caches.
#pragma once

#include "support/environment.h"

namespace cuport::support {

// Empty if there is no such place.
inline std::string user_cache_folder() {
  if (std::string base = variable("XDG_CACHE_HOME"); !base.empty()) return base;
  const std::string home = variable("HOME");
  return home.empty() ? "" : home + "/.cache";
}

} // namespace cuport::support
