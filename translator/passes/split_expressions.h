// Gives the parts of a very deep expression variables of their own.
//
// The drivers' compilers take 256 nested brackets and have small stacks, and several of our passes
// look at all that lies below each operator. An expression of thousands of terms would defeat both.
#pragma once

#include "translator/ir/program.h"

namespace cuport::passes {

// Leaves Sequences, so it comes before flatten, which keeps the order of evaluation.
void split_deep_expressions(ir::Program& program, ir::Function& function);

} // namespace cuport::passes
