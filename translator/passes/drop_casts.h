// Removes the casts that the source did not write and that C makes by itself.
//
// After this pass an operand may no longer have the type that its operator works in, so it comes
// last.
#pragma once

#include "translator/ir/program.h"

namespace cuport::passes {

void drop_implied_casts(ir::Function& function);
void drop_implied_casts(ir::Expr& expr);

} // namespace cuport::passes
