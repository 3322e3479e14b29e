// Writes the IR as text that leaves nothing out, for people and for the tests of passes.
//
//   function clear(out: *global float [written]) -> void [kernel]
//     declare i: int = implicit<int>(thread_index.x<uint>())  @clear.cu:2
//     out[i] = 0.0f:float  @clear.cu:3
//
// An expression shows its type, and its known value as {=5}, unless its parts imply them. Two
// things of one name are `name` and `name#2`. Whatever the functions use from outside comes last.
#pragma once

#include "translator/ir/program.h"

namespace cuport::inspect {

std::string dump(const std::vector<ir::Function*>& functions);
// Without the definitions of what it uses.
std::string dump(const ir::Expr& expr);

} // namespace cuport::inspect
