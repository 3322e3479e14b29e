#include "translator/passes/sync/lanes/polynomial.h"

#include <algorithm>
#include <iterator>

namespace cuport::passes::lanes {

Polynomial Polynomial::number(std::int64_t value) {
  Polynomial result;
  result.add({}, value);
  return result;
}

Polynomial Polynomial::of(Symbol symbol) { return {{{{symbol}, 1}}}; }

void Polynomial::add(const Monomial& monomial, std::int64_t coefficient) {
  std::int64_t& sum = terms[monomial];
  __builtin_add_overflow(sum, coefficient, &sum);
  if (sum == 0) terms.erase(monomial);
}

std::int64_t Polynomial::coefficient(const Monomial& monomial) const {
  const auto found = terms.find(monomial);
  return found == terms.end() ? 0 : found->second;
}

std::optional<std::int64_t> Polynomial::constant() const {
  if (terms.size() != terms.count({})) return std::nullopt;
  return coefficient({});
}

bool Polynomial::mentions(const std::function<bool(Symbol)>& test) const {
  return std::ranges::any_of(
      terms, [&](const auto& term) { return std::ranges::any_of(term.first, test); });
}

bool Polynomial::is_modest() const {
  constexpr std::int64_t kLargest = std::int64_t{1} << 40;
  return terms.size() <= 24 && std::ranges::all_of(terms, [](const auto& term) {
           return term.first.size() <= 6 && term.second > -kLargest && term.second < kLargest;
         });
}

Polynomial Polynomial::substituted(const std::function<Polynomial(Symbol)>& meaning) const {
  Polynomial sum;
  for (const auto& [monomial, coefficient] : terms) {
    Polynomial product = number(coefficient);
    for (const Symbol symbol : monomial) product = product * meaning(symbol);
    sum = std::move(sum) + product;
  }
  return sum;
}

Polynomial operator+(Polynomial left, const Polynomial& right) {
  for (const auto& [monomial, coefficient] : right.terms) left.add(monomial, coefficient);
  return left;
}

Polynomial operator-(Polynomial left, const Polynomial& right) {
  return std::move(left) + right * -1;
}

Polynomial operator*(const Polynomial& left, const Polynomial& right) {
  Polynomial product;
  for (const auto& [first, a] : left.terms) {
    for (const auto& [second, b] : right.terms) {
      Monomial both;
      std::ranges::merge(first, second, std::back_inserter(both));
      std::int64_t coefficient = 0;
      __builtin_mul_overflow(a, b, &coefficient);
      product.add(both, coefficient);
    }
  }
  return product;
}

Polynomial operator*(const Polynomial& left, std::int64_t factor) {
  return left * Polynomial::number(factor);
}

} // namespace cuport::passes::lanes
