#include "verify/compare/sums.h"

namespace cuport::compare {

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
      if (scalar.has(Use::kOrdered) && !scalar.has(Use::kSlot | Use::kExchanged) &&
          !changes.contains(key))
        doubtful.try_emplace(key, scalar);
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
