// What the steps that judge one launch share.
#pragma once

#include "verify/compare/launch_layout.h"
#include "verify/compare/output.h"
#include "verify/compare/runner.h"
#include "verify/compare/verdict.h"

#include <algorithm>
#include <utility>

namespace cuport::compare {

// A difference may be this many times as large as one that rounding was seen to make.
constexpr double kMargin = 8;

struct Comparison {
  const recording::Launch& launch;
  const LaunchLayout& layout;
  const Rule& rule;
  Runner& runner;
  std::vector<Output> outputs;
  Verdict verdict;
  // For differences that stand, by region and span.
  std::multimap<std::pair<std::size_t, std::uint32_t>, std::string> notes;

  std::uint64_t open_count() const {
    std::uint64_t count = 0;
    for (const Output& output : outputs) count += output.open.size();
    return count;
  }

  bool was_rerun(recording::Variation variation) const {
    return std::ranges::count(launch.reruns, variation, &recording::Rerun::variation) != 0;
  }

  // The translator's own kernel, run once more. Null if that fails.
  const State* baseline() {
    if (!std::exchange(has_run_again, true)) again = runner.run({});
    return again ? &*again : nullptr;
  }
  bool has_run_again = false;
  std::optional<State> again;
};

} // namespace cuport::compare
