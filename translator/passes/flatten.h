// Removes Sequences, and pins down the order of evaluation where C would leave it open.
//
//   y = a[i] + ({ int t = f(); t; });    becomes    float value = a[i]; int t = f(); y = value + t;
//
// An operand goes into a temporary only if a later one could change it, or the other way round.
#pragma once

#include "translator/ir/walk.h"

namespace cuport::passes {

void flatten(ir::Program& program, ir::Function& function);

// Gives each matching expression a statement of its own: `e;`, `T x = e;` or `x = e;`.
void isolate(ir::Program& program, ir::Function& function, const ir::ExprTest& matches);

} // namespace cuport::passes
