// Lowers the built-ins that have several results, which are those whose type is a struct.
//
//   s = add_with_carry(a, b);    becomes    Sum results;
//                                           add_with_carry(a, b, &results.low, &results.carry);
//                                           s = results;
//
// Until then such an operation is a value like any other, and may be pure.
#pragma once

#include "translator/ir/program.h"

namespace cuport::passes {

// Leaves the function flat.
void lower_results(ir::Program& program, ir::Function& function);

} // namespace cuport::passes
