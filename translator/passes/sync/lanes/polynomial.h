// Polynomials with whole coefficients, over numbered symbols.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <vector>

namespace cuport::passes::lanes {

using Symbol = std::uint32_t;
using Monomial = std::vector<Symbol>; // Sorted. The empty one is 1.

// Arithmetic on coefficients wraps.
struct Polynomial {
  static Polynomial number(std::int64_t value);
  static Polynomial of(Symbol symbol);

  void add(const Monomial& monomial, std::int64_t coefficient);
  std::int64_t coefficient(const Monomial& monomial) const;
  std::optional<std::int64_t> constant() const;
  bool mentions(const std::function<bool(Symbol)>& test) const;
  // Small enough to be worth working with.
  bool is_modest() const;
  Polynomial substituted(const std::function<Polynomial(Symbol)>& meaning) const;

  auto operator<=>(const Polynomial&) const = default;

  std::map<Monomial, std::int64_t> terms; // No coefficient is 0.
};

Polynomial operator+(Polynomial left, const Polynomial& right);
Polynomial operator-(Polynomial left, const Polynomial& right);
Polynomial operator*(const Polynomial& left, const Polynomial& right);
Polynomial operator*(const Polynomial& left, std::int64_t factor);

} // namespace cuport::passes::lanes
