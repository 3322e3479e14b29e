#include "verify/compare/sums.h"

#include <cmath>

namespace cuport::compare {
namespace {

// Only order can decide it, as far as the source shows.
bool is_ordered(const Scalar& scalar) {
  using module::Use;
  return scalar.has(Use::kOrdered) && !scalar.has(Use::kSlot | Use::kExchanged);
}

} // namespace

void excuse_cancelling_sums(Comparison& comparison) {
  if (comparison.knows_orders() || !comparison.may_have_locks()) return;
  const auto may_be_sum = [&](const Output& output, const Scalar& scalar) {
    return (scalar.format == kFloat || scalar.format == kDouble) &&
           (is_ordered(scalar) || scalar.has(module::Use::kContended)) &&
           !scalar.has(module::Use::kAtomic) &&
           comparison.rule.allows_for_rounding(scalar.format) &&
           !comparison.raced.contains({output.index, scalar.field});
  };
  bool is_wanted = false;
  for (const Output& output : comparison.outputs)
    output.for_each_open([&](const Scalar& scalar) { is_wanted |= may_be_sum(output, scalar); });
  const State* whole = is_wanted ? comparison.baseline() : nullptr;
  Runner& runner = comparison.runner;
  const auto one = whole ? runner.run({Build::Split, Split::half(0, 0)}) : std::nullopt;
  const auto other = one ? runner.run({Build::Split, Split::half(0, 1)}) : std::nullopt;
  if (!other) return;

  const std::uint64_t rounded_before = comparison.verdict.rounded;
  for (Output& output : comparison.outputs)
    output.for_each_open([&](const Scalar& scalar) {
      if (!may_be_sum(output, scalar)) return;
      const double start = value_of(output.region.before, scalar);
      const auto added_by = [&](const State& run) {
        return value_of(run[output.index], scalar) - start;
      };
      // A half shows how large the sum gets on its way, and each term is rounded at that size.
      const double size = std::min(std::abs(added_by(*one)), std::abs(added_by(*other)));
      const double rounding = scalar.format == kFloat ? 0x1p-24 : 0x1p-53;
      const double allowance =
          size * std::min(kMargin * rounding * std::sqrt(comparison.separable_parts()),
                          comparison.rule.usual_relative(scalar.format));
      const bool adds_up =
          std::abs(added_by(*one) + added_by(*other) - added_by(*whole)) <= allowance;
      const double gap =
          std::abs(value_of(output.got, scalar) - value_of(output.region.after, scalar));
      if (!adds_up || !std::isfinite(allowance) || !(gap > 0 && gap <= allowance)) return;
      output.open.erase(scalar.offset);
      if (comparison.verdict.rounded++ == rounded_before)
        comparison.verdict.rounding_evidence.push_back(
            output.layout.place_of(scalar.offset).element +
            " is a sum whose terms cancel, and is within the rounding of its halves");
    });
}

void find_sums(Comparison& comparison, const Changes& changes) {
  using module::Use;
  for (const auto& [key, change] : changes)
    if (change.is_slight() && !comparison.settled.contains(key) &&
        change.sample.has(Use::kSummed | Use::kOrdered | Use::kContended) &&
        (comparison.has_atomics() || !change.sample.has(Use::kContended)))
      comparison.sums.insert(key);
  if (comparison.knows_orders() || !comparison.has_atomics() ||
      comparison.launch.configuration.grid == std::array{1U, 1U, 1U})
    return;

  // Real CUDA may keep its order. Running half of the blocks would show only that all of them have
  // a hand in a total, so the translator's kernel runs them in reverse.
  std::map<FieldKey, Scalar> doubtful;
  for (const Output& output : comparison.outputs)
    output.for_each_open([&](const Scalar& scalar) {
      const FieldKey key(output.index, scalar.field);
      if (is_ordered(scalar) && !changes.contains(key)) doubtful.try_emplace(key, scalar);
    });
  const State* usual = doubtful.empty() ? nullptr : comparison.baseline();
  const std::optional<State> reversed =
      usual != nullptr ? comparison.runner.run({Build::Reversed}) : std::nullopt;
  if (!reversed) return;
  Changes own;
  for (Output& output : comparison.outputs)
    add_changes(own, comparison.rule, output, (*usual)[output.index], (*reversed)[output.index],
                "");
  for (const auto& [key, sample] : doubtful) {
    const auto change = own.find(key);
    if (change != own.end() ? change->second.is_slight() : sample.format.is_real())
      comparison.sums.insert(key);
    else if (change == own.end() && own.empty() && !sample.has(Use::kAtomic) &&
             comparison.layout.memory().synchronizes)
      comparison.settled.insert(key);
  }
}

} // namespace cuport::compare
