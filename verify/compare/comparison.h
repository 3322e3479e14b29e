// What the steps that judge one launch share.
#pragma once

#include "verify/compare/layout/launch_layout.h"
#include "verify/compare/output.h"
#include "verify/compare/runner.h"
#include "verify/compare/verdict.h"

#include <algorithm>
#include <set>
#include <utility>

namespace cuport::compare {

// A difference may be this many times as large as one that rounding was seen to make.
constexpr double kMargin = 8;

using FieldKey = std::pair<std::size_t, FieldId>; // In the region of that index.

bool varies_order(const recording::Rerun& rerun);
std::string counted_values(std::uint64_t count); // "3 values"
std::string line_name(std::uint32_t line);       // "line 12", or "the kernel" for 0.

struct Comparison {
  const recording::Launch& launch;
  const LaunchLayout& layout;
  const Rule& rule;
  Runner& runner;
  std::vector<Output> outputs;
  Verdict verdict;
  // For differences that stand, by region and span.
  std::multimap<std::pair<std::size_t, std::uint32_t>, std::string> notes;
  std::set<FieldKey> settled; // The order of threads excuses nothing more in these.
  // Several threads were seen to update these with no atomic, so any trial may move them by chance.
  std::set<FieldKey> raced;
  std::set<FieldKey> sums; // Order changes only their rounding, though the source leaves doubt.

  void note(const Output& output, const Scalar& sample, std::string text) {
    notes.emplace(std::pair(output.index, sample.field.span), std::move(text));
  }

  // Order changes only the rounding of that value.
  bool is_sum(const Output& output, const Scalar& scalar) const;
  bool has_atomics() const; // In global memory, as is the next.
  bool may_have_locks() const;
  // The reference has tried other orders, or has seen that none can matter.
  bool knows_orders() const;
  // The threads that trials can run alone, or the blocks where their threads work together.
  double separable_parts() const;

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
