// Keeps integer divisions right under AMD's compiler.
//
// When it can tell that both operands start with many equal bits, it divides in fewer bits. That is
// wrong if the bits are ones and the division is unsigned, and for the least value over -1.
//
//   (threadIdx.x - 1) % blockDim.x   ->   remainder_uint(threadIdx.x - 1, blockDim.x)
//
// The function hides those bits there, and is the operator itself on other devices. A division
// stays as written where the fault cannot strike, as with most that work out an index.
#pragma once

#include "translator/ir/program.h"

namespace cuport::passes {

// The kernel must have its own copy of each function. Leaves them flat.
void guard_divisions(ir::Program& program, ir::Function* kernel);

} // namespace cuport::passes
