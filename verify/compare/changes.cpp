#include "verify/compare/changes.h"

#include "verify/compare/multiset.h"

#include <cmath>

namespace cuport::compare {

bool Change::is_slight() const {
  constexpr double kMostShare = 1e-2;
  return sample.format.is_real() && !sample.has(module::Use::kSlot) && share <= kMostShare &&
         (!is_permutation || sample.has(module::Use::kSummed));
}

void add_changes(Changes& changes, const Rule& rule, Output& output, const recording::Contents& one,
                 const recording::Contents& other, const std::string& variation) {
  struct Tally {
    Scalar first;
    Values ones, others;
    double change = 0, magnitude = 0;
  };
  std::map<FieldId, Tally> tallies;
  output.for_each_difference(one, other, [&](const Scalar& scalar) {
    const std::uint64_t a = bits_of(one, scalar), b = bits_of(other, scalar);
    if (output.timed.contains(scalar.offset) || rule.agree(scalar.format, a, b)) return;
    Tally& tally = tallies.try_emplace(scalar.field, Tally{scalar}).first->second;
    tally.ones.push_back(a);
    tally.others.push_back(b);
    const double change = std::abs(scalar.format.value_of(a) - scalar.format.value_of(b));
    tally.change = std::isnan(change) ? HUGE_VAL : std::max(tally.change, change);
  });
  if (tallies.empty()) return;
  output.for_each_difference(output.region.before, one, [&](const Scalar& scalar) {
    const double magnitude = std::abs(value_of(one, scalar));
    if (const auto tally = tallies.find(scalar.field);
        tally != tallies.end() && std::isfinite(magnitude))
      tally->second.magnitude = std::max(tally->second.magnitude, magnitude);
  });
  for (auto& [field, tally] : tallies) {
    Change& change =
        changes.try_emplace({output.index, field}, Change{&output, tally.first, 0, variation})
            .first->second;
    change.count = std::max<std::uint64_t>(change.count, tally.ones.size());
    change.share = std::max(change.share, tally.change / tally.magnitude);
    change.is_permutation =
        change.is_permutation &&
        unmatched(std::move(tally.ones), std::move(tally.others), tally.first.format, rule).empty();
  }
}

Changes changes_with_order(Comparison& comparison) {
  Changes changes;
  for (Output& output : comparison.outputs)
    for (std::size_t i = 0; i < output.region.reruns.size(); ++i)
      if (const recording::Rerun& rerun = comparison.launch.reruns.at(i); varies_order(rerun))
        add_changes(changes, comparison.rule, output, output.region.after, output.region.reruns[i],
                    rerun.description);
  return changes;
}

std::vector<const recording::Contents*> runs_in_any_order(const Comparison& comparison,
                                                          const Output& output) {
  std::vector runs = {&output.region.after};
  for (std::size_t i = 0; i < output.region.reruns.size(); ++i)
    if (varies_order(comparison.launch.reruns.at(i))) runs.push_back(&output.region.reruns[i]);
  return runs;
}

std::string describe(const Change& change) {
  return counted_values(change.count) + " changed, from " +
         change.output->layout.place_of(change.sample.offset).element +
         " on, when the original ran again " + change.variation;
}

} // namespace cuport::compare
