// How many threads are worth starting.
#pragma once

#include <sched.h>

namespace cuport::reference {

inline unsigned core_count() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

} // namespace cuport::reference
