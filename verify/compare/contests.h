// A place that threads contend for must hold a value that one of them stores.
//
// The CPU reference lists those values. The list counts for a field only if it also explains every
// result that the reference itself gave, so a lost update, whose values build on one another, is no
// contest. Against real CUDA the values are found by running the translation's threads in groups.
#pragma once

#include "verify/compare/changes.h"
#include "verify/compare/multiset.h"

namespace cuport::compare {

// Settles the fields in which each place goes to one of its own candidates.
void settle_contests(Comparison& comparison, const Changes& changes);

// Whether several threads store at a place in the region, and no order gives another value there.
bool is_only_contested(const Comparison& comparison, const Changes& changes, std::size_t region);

// The values that a field may hold at all, where order also decides which place each goes to.
class Pool {
public:
  Pool(const Comparison& comparison, const Output& output, const Scalar& sample);

  bool is_listed() const { return is_listed_; } // Otherwise only their range is known, if that.
  bool admits(const Scalar& scalar) const;      // What the translation left there.

private:
  bool has(std::uint64_t bits) const;

  const Rule& rule_;
  const Output& output_;
  Format format_;
  Values values_; // In rising order.
  bool is_listed_ = false;
  double least_, greatest_;
};

struct Claim {
  Output* output;
  Scalar scalar;
  bool is_excused = false;
};

// For values that several threads of the translator's kernel have a hand in. Excuses those for
// which some thread stores the reference's value and some thread ours.
void confirm_writers(Comparison& comparison, std::span<Claim> claims);

} // namespace cuport::compare
