// Questions about places (lvalues): whose memory they are, and how it is reached.
#pragma once

#include "translator/ir/program.h"

namespace cuport::ir {

bool is_place(const Expr& expr);

// The variable that a place is, or is a field or an element of. Null if a pointer leads to it.
Variable* root_variable(const Expr& place);

// What a pointer to this place would say about it.
Access access_of(const Expr& place);

Space space_of(Storage storage);

// Whether operands[index] is named, to store to it or to reach a part of it, and not loaded whole.
bool uses_as_place(const Expr& expr, std::size_t index);

// An assignment, or an increment or decrement. Its first operand is the place.
inline bool is_store(const Expr& expr) {
  return expr.is(ExprKind::Assign) || expr.is(ExprKind::Step);
}

} // namespace cuport::ir
