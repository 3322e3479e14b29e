// Finds out whether a kernel needs double precision. A compiler for a device without it refuses the
// type, but quietly makes a float of a literal such as 0.1, and so of all that is computed from it.
#pragma once

#include "translator/ir/program.h"

namespace cuport::passes {

// False also where floats give the same results, as they do in `float y = x * 0.5`, and where
// one function's result goes straight to a float, as in `float y = pow(x, 2)`.
bool needs_doubles(ir::Function* kernel);

} // namespace cuport::passes
