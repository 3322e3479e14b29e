// Gives a kernel its own copy of everything whose types address space inference may change.
//
// A function that takes or returns pointers is copied for each call, so that `f(shared)` and
// `f(global)` do not meet. All declarations of dynamic shared memory become one variable.
#pragma once

#include "translator/ir/program.h"

namespace cuport::passes {

// Past `constant_parameters`, __constant__ variables are reached through global memory.
ir::Function* instantiate(ir::Program& program, const ir::Function& kernel,
                          int constant_parameters);

} // namespace cuport::passes
