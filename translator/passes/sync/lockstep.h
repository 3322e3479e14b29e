// Spells out where a program counts on the lanes of a warp running in step, as they do on GPUs.
// The kernels of CUB and Thrust never do, and are left alone.
#pragma once

#include "translator/ir/program.h"

namespace cuport::passes {

// Old reductions count on the lanes doing each volatile load and store together, so these get a
// Converge on both sides.
void keep_volatile_in_step(ir::Program& program, ir::Function* kernel);

// Puts a Converge between two accesses to any other memory wherever a lane may read what another
// lane stores; see lanes/hazards.h. Returns whether there was such a place.
bool keep_hazards_in_step(ir::Program& program, ir::Function* kernel);

} // namespace cuport::passes
