// The two compilers and the device, as a suite finds them on this machine.
#pragma once

#include "bench/machine/fleet.h"
#include "bench/results/results.h"

namespace cuport::suite {

// The sides, by their place in Results::sides and in whatever else has one of each.
constexpr std::size_t kCuda = 0, kPorted = 1;

struct Machine {
  std::vector<bench::Side> sides;
  std::string nvcc; // Empty if there is none, or it is not wanted.
  std::string arch; // Of NVIDIA's GPU: "sm_90".
  std::string hash; // Of all about the machine that could change a figure.

  bool runs_cuda() const { return sides[kCuda].skipped.empty(); }
};

// This sets the variables that keep programs on the rank's device. Throws if there is none.
Machine find_machine(const std::optional<bench::Rank>& rank, bool wants_cuda, bool times_together);

} // namespace cuport::suite
