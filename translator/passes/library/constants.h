// Makes the choices that a library leaves to the optimiser, where they turn on a constant.
//
//   void load(int* to, int order) { switch (order) { case kAcquire: ...; default: assert(0); } }
//
// A call with a constant order gets a copy of this function that holds one case. What is not chosen
// would otherwise count in the analyses, and bring a kernel barriers, exits or a log that it never
// needs. The user's own functions stay as they were written.
#pragma once

#include "translator/ir/program.h"

namespace cuport::passes {

// The function is flat, and its callees have been through this pass. Adds to `copies` those it
// makes.
void use_library_constants(ir::Program& program, ir::Function& function,
                           std::vector<ir::Function*>& copies);

} // namespace cuport::passes
