#include "translator/passes/sync/lanes/overlap.h"

#include "translator/passes/sync/lanes/equations.h"

#include <algorithm>

namespace cuport::passes::lanes {
namespace {

// The equations speak of each symbol in several versions.
enum Version : std::uint8_t {
  kFirst,  // At the first access.
  kSecond, // At the second, where that is another value.
  kGap,    // The second less the first.
  kVersions,
};

Symbol version_of(Symbol symbol, Version version) { return symbol * kVersions + version; }

std::vector<const Guard*> guards_of(const MemoryAccess& access) {
  constexpr std::size_t kMostGuards = 24;
  std::vector<const Guard*> guards;
  for (const Guard* guard = access.guard; guard != nullptr && guards.size() < kMostGuards;
       guard = guard->outer)
    guards.push_back(guard);
  return guards;
}

class Overlap {
public:
  Overlap(const KernelAccesses& kernel, const MemoryAccess& first, const MemoryAccess& second,
          Distance distance)
      : symbols_(kernel.symbols), axes_(kernel.axes), first_(first), second_(second),
        distance_(distance), equations_([this](Symbol symbol) { return range_of(symbol); }) {}

  bool is_possible() {
    if (!take_guards()) return false;
    // What one pair of spans shows may settle another.
    for (int pass = 0; pass < 2; ++pass)
      for (const Span& one : first_.spans)
        for (const Span& other : second_.spans)
          if (!may_meet(one, other) || pinned_axes() == kAllAxes) return false;
    return !is_own_place() && !guards_are_disjoint();
  }

private:
  Range range_of(Symbol versioned) const {
    const SymbolFacts& facts = symbols_[versioned / kVersions];
    if (versioned % kVersions != kGap) return facts.range;
    if (facts.kind == SymbolKind::Round) return {0, INFINITY};
    return facts.kind == SymbolKind::ThreadIndex ? Range{-31, 31} : Range{-INFINITY, INFINITY};
  }

  static Polynomial at_first(const Polynomial& value) {
    return value.substituted([](Symbol each) { return Polynomial::of(version_of(each, kFirst)); });
  }

  // With `by_gaps`, what differs between lanes is its first value plus a gap.
  Polynomial at_second(const Polynomial& value, bool by_gaps, bool is_later = true) const {
    return value.substituted([&](Symbol symbol) {
      const SymbolFacts& facts = symbols_[symbol];
      const auto as = [&](Version version) { return Polynomial::of(version_of(symbol, version)); };
      if (is_later && distance_.round != 0 && facts.origin >= distance_.round) {
        if (symbol == distance_.round)
          return as(kFirst) + Polynomial::number(1) +
                 (distance_.is_adjacent ? Polynomial() : as(kGap));
        if (distance_.is_adjacent && facts.kind == SymbolKind::Carried &&
            is_carried_by_the_loop(symbol))
          return at_second(facts.operands[1], by_gaps, false);
        return as(kSecond);
      }
      return !facts.varies ? as(kFirst) : by_gaps ? as(kFirst) + as(kGap) : as(kSecond);
    });
  }

  bool is_carried_by_the_loop(Symbol symbol) const {
    while (symbols_[symbol].kind != SymbolKind::Round) --symbol;
    return symbol == distance_.round;
  }

  // Returns false if no two lanes can pass the guards of both.
  bool take_guards() {
    const std::vector<const Guard*> second_guards = guards_of(second_);
    for (const Guard* guard : guards_of(first_)) facts_.push_back(at_first(guard->value));
    for (const Guard* guard : second_guards) facts_.push_back(at_second(guard->value, false));
    for (const Polynomial& fact : facts_) equations_.assume(fact);
    for (const Guard* one : guards_of(first_))
      for (const Guard* other : second_guards)
        if (one->is_zero && other->is_zero &&
            !equations_.solve(at_first(one->value) - at_second(other->value, true)))
          return false;
    return true;
  }

  // x + x / 32, which steers round shared memory's banks, is the same only where x is.
  std::optional<std::pair<Polynomial, Polynomial>> unpadded(const Span& span) const {
    for (const auto& [monomial, coefficient] : span.start.terms) {
      if (monomial.size() != 1 || coefficient != span.bytes) continue;
      const SymbolFacts& facts = symbols_[monomial[0]];
      if (facts.kind != SymbolKind::Quotient || facts.operands[1].constant().value_or(0) <= 0)
        continue;
      const Polynomial rest =
          span.start - (Polynomial::of(monomial[0]) + facts.operands[0]) * span.bytes;
      if (!rest.mentions(
              [&](Symbol symbol) { return symbols_[symbol].kind != SymbolKind::Address; }))
        return std::pair(facts.operands[0], rest + facts.operands[1]);
    }
    return std::nullopt;
  }

  static Range window_of(const Span& one, const Span& other) {
    return {static_cast<double>(1 - one.bytes), static_cast<double>(other.bytes - 1)};
  }

  bool may_meet(const Span& one, const Span& other) {
    const auto [padded, other_padded] = std::pair(unpadded(one), unpadded(other));
    if (padded && other_padded && one.bytes == other.bytes &&
        padded->second == other_padded->second)
      return equations_.solve(at_first(padded->first) - at_second(other_padded->first, true));
    const Range window = window_of(one, other);
    const Polynomial difference = at_first(one.start) - at_second(other.start, true);
    if (!equations_.solve(difference, window)) return false;
    if (one.bytes == other.bytes) solve_by_rows(equations_.without_zeros(difference), window);
    return true;
  }

  // In row * length + column, where the column is known or taken to be less than the length.
  void solve_by_rows(const Polynomial& difference, Range window, int depth = 0) {
    constexpr int kMostDimensions = 4;
    std::set<Symbol> lengths;
    for (const auto& [monomial, coefficient] : difference.terms)
      for (const Symbol symbol : monomial)
        if (is_length(symbol)) lengths.insert(symbol);
    for (const Symbol length : lengths) {
      Polynomial rows;
      Polynomial columns;
      for (const auto& [monomial, coefficient] : difference.terms) {
        Monomial rest = monomial;
        const auto found = std::ranges::find(rest, length);
        if (found != rest.end()) rest.erase(found);
        (rest.size() < monomial.size() ? rows : columns).add(rest, coefficient);
      }
      if (first_.space != ir::Space::Global && !is_within_block(columns, rows, length)) continue;
      for (const auto& [part, room] : {std::pair(columns, window), std::pair(rows, Range{0, 0})}) {
        equations_.solve(part, room);
        if (depth < kMostDimensions && lengths.size() <= kMostDimensions)
          solve_by_rows(equations_.without_zeros(part), room, depth + 1);
      }
    }
  }

  // The block's size, or a value that never changes and by which an address multiplies something
  // else.
  bool is_length(Symbol versioned) const {
    const Symbol symbol = versioned / kVersions;
    const auto multiplies = [&](const auto& term) {
      return term.first.size() > 1 && std::ranges::count(term.first, symbol) != 0;
    };
    if (symbols_[symbol].kind == SymbolKind::BlockSize) return true;
    return !symbols_[symbol].varies && symbols_[symbol].origin == 0 &&
           (std::ranges::any_of(first_.spans.back().start.terms, multiplies) ||
            std::ranges::any_of(second_.spans.back().start.terms, multiplies));
  }

  // The column is the gap between two threads' indices, and the length is the block's.
  bool is_within_block(const Polynomial& columns, const Polynomial& rows, Symbol length) const {
    if (columns.terms.size() != 1) return false;
    const auto& [monomial, coefficient] = *columns.terms.begin();
    if (monomial.size() != 1 || monomial[0] % kVersions != kGap) return false;
    const SymbolFacts& index = symbols_[monomial[0] / kVersions];
    const std::int64_t step = coefficient;
    return index.kind == SymbolKind::ThreadIndex &&
           index.axes == symbols_[length / kVersions].bounds &&
           std::ranges::all_of(rows.terms,
                               [&](const auto& term) { return term.second % step == 0; });
  }

  // The axes on which the two lanes must agree, with those that the kernel does not read.
  unsigned pinned_axes() const {
    unsigned pinned = kAllAxes & ~axes_;
    for (const Symbol symbol : equations_.zeros()) {
      const SymbolFacts& facts = symbols_[symbol / kVersions];
      if (symbol % kVersions == kGap && facts.kind == SymbolKind::ThreadIndex) pinned |= facts.axes;
    }
    return pinned;
  }

  unsigned axes_of(const Polynomial& value) const {
    unsigned axes = 0;
    value.mentions([&](Symbol symbol) {
      axes |= symbols_[symbol].axes;
      return false;
    });
    return axes;
  }

  bool is_own_place() const {
    const Span& one = first_.spans.back();
    const Span& other = second_.spans.back();
    const Polynomial offset = at_first(one.start) - at_second(other.start, true);
    const Polynomial in_one_lane = offset.substituted([](Symbol symbol) {
      return symbol % kVersions == kGap ? Polynomial() : Polynomial::of(symbol);
    });
    const bool is_personal = (axes_of(one.start) | pinned_axes()) == kAllAxes;
    const auto is_data = [&](Symbol symbol) {
      return symbol % kVersions == kGap && symbols_[symbol / kVersions].is_data;
    };
    const auto varies = [&](Symbol symbol) { return symbols_[symbol / kVersions].varies; };
    if (first_.space == ir::Space::Global && is_personal && offset.mentions(is_data) &&
        !in_one_lane.mentions(varies))
      return true;
    const std::optional<std::int64_t> shift = in_one_lane.constant();
    if (!shift || *shift <= -one.bytes || *shift >= other.bytes || moves_between_rounds())
      return false;
    const std::vector<const Guard*> guards = guards_of(second_);
    const bool reads_own_store =
        first_.kind == AccessKind::Store && second_.kind == AccessKind::Load &&
        distance_.round == 0 &&
        (first_.guard == nullptr || std::ranges::count(guards, first_.guard));
    return is_personal || reads_own_store;
  }

  bool moves_between_rounds() const {
    return distance_.round != 0 && second_.spans.back().start.mentions([&](Symbol symbol) {
      return symbols_[symbol].origin >= distance_.round;
    });
  }

  // As `i < half` keeps data[i] from data[i + half].
  bool guards_are_disjoint() const {
    const Span& one = first_.spans.back();
    const Span& other = second_.spans.back();
    const Range window = window_of(one, other);
    const Polynomial difference = at_first(one.start) - at_second(other.start, false);
    const Range plain = equations_.bounds(difference);
    if (plain.high < window.low || plain.low > window.high) return true;
    for (const Polynomial& fact : facts_) {
      for (const auto& [monomial, coefficient] : fact.terms) {
        const std::int64_t weight = std::abs(difference.coefficient(monomial) / coefficient);
        if (monomial.empty() || weight == 0) continue;
        if (equations_.bounds(difference + fact * weight).high < window.low ||
            equations_.bounds(difference - fact * weight).low > window.high)
          return true;
      }
    }
    return false;
  }

  const Symbols& symbols_;
  unsigned axes_;
  const MemoryAccess& first_;
  const MemoryAccess& second_;
  Distance distance_;
  Equations equations_;
  std::vector<Polynomial> facts_; // Each is at least 0.
};

} // namespace

Polynomial lane_terms(const KernelAccesses& kernel, const MemoryAccess& access) {
  Polynomial terms = access.spans.back().start;
  std::erase_if(terms.terms, [&](const auto& term) {
    return std::ranges::none_of(term.first,
                                [&](Symbol symbol) { return kernel.symbols[symbol].varies; });
  });
  return terms;
}

bool may_overlap(const KernelAccesses& kernel, const MemoryAccess& first,
                 const MemoryAccess& second, Distance distance) {
  return Overlap(kernel, first, second, distance).is_possible();
}

} // namespace cuport::passes::lanes
