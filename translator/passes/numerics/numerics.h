// Keeps the results that CUDA's hardware gives where C defines none.
//
// A conversion from floating point to an integer saturates, and a shift by the width or more
// clamps. Both stay as written where the operand is provably in range.
#pragma once

#include "translator/ir/program.h"

namespace cuport::passes {

// Without `contract`, no product fuses with a sum. Leaves the function flat.
void keep_numerics(ir::Program& program, ir::Function& function, bool contract);

} // namespace cuport::passes
