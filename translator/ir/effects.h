// What evaluating an expression reads and writes: enough to tell whether the order of two matters.
#pragma once

#include "translator/ir/program.h"

#include <map>

namespace cuport::ir {

// Local variables that no pointer can reach are told apart. Everything else is one "memory".
struct Effects {
  std::set<const Variable*> reads;
  std::set<const Variable*> writes;
  bool reads_memory = false;
  bool writes_memory = false;

  void add(const Effects& other);
  bool conflicts_with(const Effects& other) const;
};

// Remembers what it learns about functions, so keep one only while their meaning stays the same.
class EffectAnalysis {
public:
  Effects of(const Expr& expr);
  Effects of(const Block& block);
  // Of finding a place, without loading it.
  Effects of_address(const Expr& place);
  // Its operands aside.
  bool writes_by_itself(const Expr& expr);

private:
  void collect(const Expr& expr, bool loaded, Effects& effects);
  void collect(const Block& block, Effects& effects);
  void touch(const Expr& place, bool writes, Effects& effects) const;
  const Effects& of_call(const Function* function);

  std::map<const Function*, Effects> functions_;
  unsigned call_depth_ = 0;
};

bool overlap(const std::set<const Variable*>& some, const std::set<const Variable*>& others);
// A quick and cautious test, which takes any call to change something.
bool may_change_something(const Expr& expr);

// The same value wherever in its scope it is evaluated.
bool is_constant(const Expr& expr);

} // namespace cuport::ir
