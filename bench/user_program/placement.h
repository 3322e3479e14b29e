// Decides which device a user's program gets, on both sides.
#pragma once

#include "bench/machine/fleet.h"
#include "bench/results/results.h"

namespace cuport::bench {

struct Placement {
  Device device; // The OpenCL device that the program sees first.
  std::vector<std::string> labels;
};

// Under a launcher or CUPORT_DEVICE, this sets the variables that keep both sides on that card.
// Otherwise programs see all that they always do. Throws if there is no OpenCL device.
Placement place_program(const std::optional<Rank>& rank);

} // namespace cuport::bench
