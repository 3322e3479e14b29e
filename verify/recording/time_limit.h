// When a launch counts as hung, in the original and in its replay.
#pragma once

#include "verify/recording/recording.h"

namespace cuport::recording {

// In seconds. A minute covers a build. The rest is generous for a CPU, whose `speed` is 1.
inline double usual_time_limit(const Configuration& configuration, std::span<const Region> regions,
                               double speed = 1) {
  double threads = 1, bytes = 0;
  for (std::size_t axis = 0; axis < 3; ++axis)
    threads *= static_cast<double>(configuration.grid[axis]) * configuration.block[axis];
  for (const Region& region : regions) bytes += static_cast<double>(region.allocation.size);
  return 60 + (threads / 1e4 + bytes / 1e5) / speed;
}

} // namespace cuport::recording
