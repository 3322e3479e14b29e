// Spells out what a program assumes about the timing of its threads.
//
// Old reductions count on a warp's lanes doing each volatile load and store together, so these get
// a Converge on both sides. So does all shared memory where __threadfence_block stands in for
// volatile. A loop that polls memory until another thread changes it gets a Yield.
#pragma once

#include "translator/ir/program.h"

namespace cuport::passes {

void make_lockstep_explicit(ir::Program& program, ir::Function* kernel);

} // namespace cuport::passes
