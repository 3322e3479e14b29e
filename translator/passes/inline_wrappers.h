// Inlines the library functions that are a single expression, so that `std::sqrt(x)` reads as
// `sqrt(x)` and `make_float2(a, b)` as `(float2)(a, b)`. The user's functions stay functions.
#pragma once

#include "translator/ir/program.h"

namespace cuport::passes {

// The callees must have been through this pass. Leaves the function flat.
void inline_wrappers(ir::Program& program, ir::Function& function);

} // namespace cuport::passes
