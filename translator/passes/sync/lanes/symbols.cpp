#include "translator/passes/sync/lanes/symbols.h"

#include <bit>

namespace cuport::passes::lanes {

Polynomial Symbols::add(SymbolFacts facts) {
  const Symbol symbol = size();
  const SymbolKind kind = facts.kind;
  facts.varies = kind == SymbolKind::ThreadIndex || kind == SymbolKind::Unknown;
  if (kind >= SymbolKind::Round) facts.origin = symbol;
  if (kind == SymbolKind::Address || facts.is_pointer) facts.arrays.insert(symbol);
  inherit(facts_.emplace_back(std::move(facts)));
  return Polynomial::of(symbol);
}

Polynomial Symbols::numbered(const std::string& name, SymbolFacts facts) {
  const auto [entry, is_new] = numbered_.try_emplace({facts.kind, name, facts.operands});
  if (is_new) entry->second = add(std::move(facts));
  return entry->second;
}

Polynomial Symbols::unknown(std::vector<Polynomial> operands, unsigned axes) {
  return add({.operands = std::move(operands), .is_data = true, .axes = axes});
}

Polynomial Symbols::quotient(const Polynomial& dividend, const Polynomial& divisor) {
  if (divisor.constant() == 1) return dividend;
  return numbered("", {.kind = SymbolKind::Quotient, .operands = {dividend, divisor}});
}

std::optional<Polynomial> Symbols::exact(ir::Op op, const Polynomial& left,
                                         const Polynomial& right) {
  using ir::Op;
  const std::int64_t known = right.constant().value_or(-1);
  const bool is_small = known >= 0 && known < INT32_MAX;
  switch (op) {
  case Op::Add: return left + right;
  case Op::Sub: return left - right;
  case Op::Mul: return left * right;
  case Op::Div:
    if (known > 0 && left.constant()) return Polynomial::number(left.coefficient({}) / known);
    return quotient(left, right);
  case Op::Rem: return left - right * arithmetic(Op::Div, left, right);
  case Op::Shl:
  case Op::Shr:
    if (known < 0 || known > 30 || left.constant().value_or(0) < 0) return std::nullopt;
    return exact(op == Op::Shl ? Op::Mul : Op::Div, left, Polynomial::number(1 << known));
  case Op::BitAnd:
    if (!is_small || !std::has_single_bit(static_cast<std::uint64_t>(known) + 1) ||
        left.constant().value_or(0) < 0)
      return std::nullopt;
    return exact(Op::Rem, left, Polynomial::number(known + 1));
  case Op::BitXor:
    if (known != 1) return std::nullopt;
    return left + right - arithmetic(Op::BitAnd, left, right) * 2;
  default: return std::nullopt;
  }
}

Polynomial Symbols::arithmetic(ir::Op op, const Polynomial& left, const Polynomial& right) {
  if (std::optional<Polynomial> result = exact(op, left, right); result && result->is_modest())
    return *std::move(result);
  return numbered(std::to_string(static_cast<int>(op)),
                  {.kind = SymbolKind::Function, .operands = {left, right}});
}

Polynomial Symbols::resolved(const Polynomial& polynomial) const {
  return polynomial.substituted([&](Symbol symbol) {
    const std::optional<Polynomial>& meaning = facts_[symbol].meaning;
    return meaning ? *meaning : Polynomial::of(symbol);
  });
}

// Returns whether it learnt something.
bool Symbols::inherit(SymbolFacts& facts) const {
  if (facts.kind < SymbolKind::Quotient) return false;
  const auto known = [&] {
    return std::tuple(facts.varies, facts.is_data, facts.axes, facts.origin, facts.arrays.size());
  };
  const auto before = known();
  const bool is_loaded = facts.kind == SymbolKind::Loaded;
  for (const Polynomial& operand : facts.operands) {
    for (const auto& [monomial, coefficient] : operand.terms) {
      for (const Symbol symbol : monomial) {
        const SymbolFacts& from = facts_[symbol];
        facts.varies |= from.varies;
        facts.is_data |= from.is_data || (is_loaded && from.varies);
        if (facts.kind != SymbolKind::Quotient) facts.axes |= from.axes;
        if (facts.kind < SymbolKind::Round) facts.origin = std::max(facts.origin, from.origin);
        if (!is_loaded && &from != &facts)
          facts.arrays.insert(from.arrays.begin(), from.arrays.end());
      }
    }
  }
  return known() != before;
}

void Symbols::settle() {
  // A meaning speaks of no later symbol that has one.
  for (SymbolFacts& facts : facts_) {
    if (facts.meaning) facts.meaning = resolved(*facts.meaning);
    if (facts.meaning && !facts.meaning->is_modest()) facts.meaning.reset();
  }
  for (SymbolFacts& facts : facts_)
    for (Polynomial& operand : facts.operands) operand = resolved(operand);
  for (bool learnt = true; learnt;) {
    learnt = false;
    for (SymbolFacts& facts : facts_) learnt |= inherit(facts);
  }
}

} // namespace cuport::passes::lanes
