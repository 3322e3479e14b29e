// Watches launches for races, and for code that counts on the lockstep of a warp.
//
// A watched launch runs in step, which is always right and ten times as slow. If no lane turns out
// to depend on another, the kernel's other launches and its reruns can do without.
#pragma once

#include "reference/run/grid.h"
#include "verify/recording/recording.h"

#include <functional>
#include <vector>

namespace cuport::reference {

class WatchedLaunch {
public:
  explicit WatchedLaunch(const Launch& launch) : launch_(launch) {}

  // Unless it `must_be_watched`, only a few launches of each kernel are.
  Outcome run(Schedule schedule, bool must_be_watched);

  // In the forward order, threads take the turns that they took in the first run.
  Outcome run_again(Schedule schedule) const;

  const recording::Watch& findings() const { return findings_; }
  bool has_contests() const { return has_contests_; }

  // Adds the values that can win each contested place, unless that run fails. Memory must be as it
  // was before the launch, and is left with no meaning. `recorded` gives the address in the
  // recording of one that the run uses, and `allocations` are all that it may store to.
  void find_candidates(Schedule schedule, const std::vector<recording::Allocation>& allocations,
                       const std::function<std::uint64_t(std::uint64_t)>& recorded);

private:
  const Launch& launch_;
  recording::Watch findings_;
  std::uint64_t accesses_ = 0;
  bool has_contests_ = false, has_fixed_result_ = false;
};

} // namespace cuport::reference
