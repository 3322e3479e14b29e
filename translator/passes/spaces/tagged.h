// Lowers what is done with tagged pointers, and names the space in the spellings of built-ins.
//
// A tagged pointer is printed as a 64-bit integer whose top two bits name its space; 0 is global,
// so it can be stored where the host reads it. Each load, store and built-in that goes through one
// calls a small function, which tests the tag for just those spaces that the pointer can be in.
#pragma once

#include "translator/ir/program.h"

namespace cuport::passes {

// Leaves the function flat.
void lower_tagged_pointers(ir::Program& program, ir::Function& function);

} // namespace cuport::passes
