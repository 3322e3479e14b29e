// The unknowns in a kernel's addresses: thread indices, arguments, loaded values, and the results
// of arithmetic that no polynomial can express.
//
// A symbol has one value for each thread. One that is made inside a loop stands for its value in
// one round, which may be any round.
#pragma once

#include "translator/ir/program.h"
#include "translator/passes/ranges.h"
#include "translator/passes/sync/lanes/polynomial.h"

#include <cmath>

namespace cuport::passes::lanes {

constexpr unsigned kAllAxes = 7;

enum class SymbolKind : std::uint8_t {
  ThreadIndex, // Of the one axis in `axes`, or the lane, which has them all.
  BlockSize,   // Along the axis in `bounds`.
  Input,       // The same for the whole block and the whole launch.
  Address,     // Of `variable`, or the value of a pointer that the kernel is given.
  Quotient,    // operands[0] / operands[1].
  Function,    // Of its operands alone.
  Loaded,      // From the address in operands[0].
  Round,       // How many rounds of a loop have been made.
  Carried,     // operands[0] in a loop's first round. In the next it becomes operands[1].
  Unknown,     // It may differ between lanes, and perhaps depends on its operands.
};

struct SymbolFacts {
  SymbolKind kind = SymbolKind::Unknown;
  std::vector<Polynomial> operands;
  Range range = {-INFINITY, INFINITY};
  const ir::Variable* variable = nullptr;
  bool is_pointer = false; // A loaded pointer, which is taken for an array of its own.
  unsigned bounds = 0;
  std::optional<Polynomial> meaning; // Of a carried value that turned out to be simple.

  // The rest is complete after `settle`.
  bool varies = false;     // Between the lanes of a warp.
  bool is_data = false;    // It depends on what each lane has loaded for itself.
  unsigned axes = 0;       // Those along which it is likely to differ from lane to lane.
  Symbol origin = 0;       // The newest symbol on which it depends that is no mere function.
  std::set<Symbol> arrays; // Those that it may point into.
};

class Symbols {
public:
  Polynomial add(SymbolFacts facts);
  // The same symbol whenever the kind, the name and the operands are the same.
  Polynomial numbered(const std::string& name, SymbolFacts facts);
  Polynomial unknown(std::vector<Polynomial> operands = {}, unsigned axes = kAllAxes);

  // Folds what it can. A remainder becomes the dividend less a multiple of the quotient.
  Polynomial arithmetic(ir::Op op, const Polynomial& left, const Polynomial& right);

  // Works out what each symbol inherits from its operands.
  void settle();
  // With each symbol that has a meaning replaced by it.
  Polynomial resolved(const Polynomial& polynomial) const;

  Symbol size() const { return static_cast<Symbol>(facts_.size()); }
  SymbolFacts& operator[](Symbol symbol) { return facts_[symbol]; }
  const SymbolFacts& operator[](Symbol symbol) const { return facts_[symbol]; }

private:
  Polynomial quotient(const Polynomial& dividend, const Polynomial& divisor);
  std::optional<Polynomial> exact(ir::Op op, const Polynomial& left, const Polynomial& right);
  bool inherit(SymbolFacts& facts) const;

  std::deque<SymbolFacts> facts_;
  std::map<std::tuple<SymbolKind, std::string, std::vector<Polynomial>>, Polynomial> numbered_;
};

} // namespace cuport::passes::lanes
