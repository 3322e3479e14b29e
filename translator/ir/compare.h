// Whether two trees say the same thing.
#pragma once

#include "translator/ir/program.h"

namespace cuport::ir {

bool same(const Expr& left, const Expr& right);

// The same but for the identity of their parameters, local variables and labels.
bool same(const Function& left, const Function& right);

// A constant whose bytes are all zero.
bool is_zero(const Expr& expr);

} // namespace cuport::ir
