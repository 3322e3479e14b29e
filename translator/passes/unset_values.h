// Gives a value to whatever a function may read before it has set it.
//
//   int first;
//   if (lane == 0) first = atomicAdd(next, 32);
//   first = __shfl_sync(~0u, first, 0);
//
// To nvcc the other lanes pass some number. To most drivers they break a rule, so that only lane 0
// can get there and the `if` may go. Here `first` starts at zero. A large array is not cleared:
// the compiler is only kept from knowing that it is unset.
#pragma once

#include "translator/ir/program.h"

namespace cuport::passes {

// The functions must be flat. Those with a result then return one on every path. Also fills in the
// kernel's `read_as_bytes`, since padding is unset too.
void settle_unset_values(ir::Program& program, ir::Function* kernel);

} // namespace cuport::passes
