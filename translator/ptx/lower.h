// Turns an `asm` statement into IR.
//
// Registers become variables, and each instruction becomes what its row in instructions/ says. A
// statement that has anything unknown in it is kept whole, for NVIDIA's devices alone.
#pragma once

#include "translator/ptx/assembly.h"

namespace cuport::ptx {

// `place` is the statement's "file:line:column".
void lower(Assembly assembly, const std::string& place, Surroundings& surroundings, ir::Block& out);

} // namespace cuport::ptx
