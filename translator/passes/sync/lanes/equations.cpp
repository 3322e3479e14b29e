#include "translator/passes/sync/lanes/equations.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace cuport::passes::lanes {
namespace {

Range product(Range a, Range b) {
  const auto times = [](double x, double y) { return x == 0 || y == 0 ? 0 : x * y; };
  const auto [low, high] = std::minmax(
      {times(a.low, b.low), times(a.low, b.high), times(a.high, b.low), times(a.high, b.high)});
  return {low, high};
}

// The whole numbers that lie in `window` when they are multiplied by a positive `factor`.
Range divided(Range window, std::int64_t factor) {
  const auto divisor = static_cast<double>(factor);
  return {std::ceil(window.low / divisor), std::floor(window.high / divisor)};
}

} // namespace

Range Equations::range_of(Symbol symbol) const {
  const auto found = narrowed_.find(symbol);
  return found != narrowed_.end() ? found->second : range_of_(symbol);
}

void Equations::assume(const Polynomial& value) {
  if (value.terms.size() != value.terms.count({}) + 1) return;
  const auto& [monomial, coefficient] = *value.terms.rbegin();
  if (monomial.size() != 1) return;
  const double limit =
      static_cast<double>(-value.coefficient({})) / static_cast<double>(coefficient);
  Range range = range_of(monomial[0]);
  if (coefficient > 0)
    range.low = std::max(range.low, std::ceil(limit));
  else
    range.high = std::min(range.high, std::floor(limit));
  if (range.low <= range.high) narrowed_[monomial[0]] = range;
}

Range Equations::bounds(const Polynomial& value) const {
  Range sum = {0, 0};
  for (const auto& [monomial, coefficient] : value.terms) {
    Range term = {static_cast<double>(coefficient), static_cast<double>(coefficient)};
    for (const Symbol symbol : monomial) term = product(term, range_of(symbol));
    sum = {sum.low + term.low, sum.high + term.high};
  }
  return sum;
}

Polynomial Equations::without_zeros(const Polynomial& value) const {
  Polynomial rest = value;
  std::erase_if(rest.terms, [&](const auto& term) {
    return std::ranges::any_of(term.first, [&](Symbol symbol) { return zeros_.contains(symbol); });
  });
  return rest;
}

bool Equations::solve(Polynomial value, Range window) {
  if (!value.is_modest()) return true;
  value = without_zeros(value);
  const auto constant = static_cast<double>(value.coefficient({}));
  value.terms.erase(Monomial());
  std::int64_t factor = 0;
  for (const auto& [monomial, coefficient] : value.terms) factor = std::gcd(factor, coefficient);
  for (auto& [monomial, coefficient] : value.terms) coefficient /= factor;
  window =
      divided({window.low - constant, window.high - constant}, std::max<std::int64_t>(factor, 1));

  const Range possible = bounds(value);
  if (std::max(window.low, possible.low) > std::min(window.high, possible.high)) return false;
  if (value.terms.size() != 1) return solve_by_digits(value, window);
  if (window.low != 0 || window.high != 0) return true;
  // A product is 0 only if one of the factors is that can be.
  Monomial suspects = value.terms.begin()->first;
  std::erase_if(suspects, [&](Symbol symbol) { return range_of(symbol).low > 0; });
  if (suspects.size() == 1) zeros_.insert(suspects[0]);
  return true;
}

// In 100 * a + b, a small b cannot make up for a change in a.
bool Equations::solve_by_digits(const Polynomial& value, Range window) {
  for (const auto& term : value.terms) {
    const std::int64_t base = std::abs(term.second);
    Polynomial high;
    Polynomial low;
    for (const auto& [monomial, coefficient] : value.terms)
      coefficient % base == 0 ? high.add(monomial, coefficient / base)
                              : low.add(monomial, coefficient);
    if (low.terms.empty()) continue;
    const Range small = bounds(low);
    const Range digit = divided({window.low - small.high, window.high - small.low}, base);
    if (digit.low > digit.high) return false;
    if (digit.low < digit.high) continue;
    const double taken = digit.low * static_cast<double>(base);
    return solve(high, digit) && solve(low, {window.low - taken, window.high - taken});
  }
  return true;
}

} // namespace cuport::passes::lanes
