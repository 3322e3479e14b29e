// What changed when the reference ran a launch again with its threads in another order.
#pragma once

#include "verify/compare/comparison.h"

namespace cuport::compare {

struct Change {
  Output* output = nullptr;
  Scalar sample;           // The first value that changed.
  std::uint64_t count = 0; // In the rerun that changed most.
  std::string variation;   // The first rerun that changed it.
  double share = 0;        // The greatest change, over the field's greatest magnitude.
  bool is_permutation = true;

  // As much as adding the same terms in another order can do.
  bool is_slight() const;
};

using Changes = std::map<FieldKey, Change>;

// Beyond the tolerance, and leaving out what the clock changes.
Changes changes_with_order(Comparison& comparison);
// Adds what differs between two runs of the reference, or of the translation.
void add_changes(Changes& changes, const Rule& rule, Output& output, const recording::Contents& one,
                 const recording::Contents& other, const std::string& variation);

// The runs of the reference that differ only in order, the first run among them.
std::vector<const recording::Contents*> runs_in_any_order(const Comparison& comparison,
                                                          const Output& output);

// "12 values changed, from out[3] on, when the original ran again in reverse order"
std::string describe(const Change& change);

} // namespace cuport::compare
