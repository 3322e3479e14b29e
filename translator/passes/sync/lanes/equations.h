// Reasons about equations in whole numbers: whether one can hold, and which unknowns it makes 0.
//
// Every answer errs towards "it can hold, and nothing follows".
#pragma once

#include "translator/passes/ranges.h"
#include "translator/passes/sync/lanes/polynomial.h"

#include <set>

namespace cuport::passes::lanes {

class Equations {
public:
  explicit Equations(std::function<Range(Symbol)> range_of) : range_of_(std::move(range_of)) {}

  // Takes `value` to be at least 0, if that bounds a single symbol.
  void assume(const Polynomial& value);
  Range bounds(const Polynomial& value) const;

  // Takes `value` to lie in `window`. Returns false if it cannot.
  bool solve(Polynomial value, Range window = {0, 0});

  const std::set<Symbol>& zeros() const { return zeros_; }
  Polynomial without_zeros(const Polynomial& value) const;

private:
  Range range_of(Symbol symbol) const;
  bool solve_by_digits(const Polynomial& value, Range window);

  std::function<Range(Symbol)> range_of_;
  std::map<Symbol, Range> narrowed_;
  std::set<Symbol> zeros_;
};

} // namespace cuport::passes::lanes
