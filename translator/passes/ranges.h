// Bounds on the values of integer expressions in one function.
#pragma once

#include "translator/ir/program.h"

#include <map>

namespace cuport::passes {

// Doubles hold every bound that matters here exactly, and do not overflow.
struct Range {
  double low;
  double high;

  bool within(const Range& other) const { return low >= other.low && high <= other.high; }
};

class Ranges {
public:
  explicit Ranges(const ir::Function& function);

  Range of(const ir::Expr& expr) const;

private:
  void learn_counter(const ir::Stmt& loop);
  Range unwrapped(const ir::Expr& expr) const;

  std::map<const ir::Variable*, Range> variables_;
};

Range range_of_type(const ir::Type* type);

} // namespace cuport::passes
