// Decides whether a replayed launch left what the reference left.
//
// A value that is not within the tolerance is a difference, unless there is evidence, for that very
// value, that it is undefined, that rounding moves it so far, or that the clock or an order that
// the program leaves open does. Evidence is gathered only for launches that need it.
#pragma once

#include "verify/compare/layout/launch_layout.h"
#include "verify/compare/runner.h"
#include "verify/compare/verdict.h"

namespace cuport::compare {

struct Criteria {
  Rule rule;
  bool seeks_races = false; // Even where nothing differs. It may cost a build and three launches.
  // The region of a heap whose contents are left out. That addresses in it agree is mere chance.
  std::optional<std::size_t> contended_heap;
};

Verdict judge(const recording::Launch& launch, const LaunchLayout& layout, const State& got,
              const Criteria& criteria, Runner& runner);

} // namespace cuport::compare
