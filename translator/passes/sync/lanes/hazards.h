// Finds where the lanes of a warp must come together, so that each sees memory as it would if they
// ran in step: wherever one may read or overwrite what another has reached since they last met.
//
//   tile[t] = in[t];
//   out[t] = tile[31 - t];    <- here
#pragma once

#include "translator/ir/program.h"

namespace cuport::passes::lanes {

struct Hazards {
  std::set<const ir::Stmt*> statements; // The lanes meet before each of these.
  // The same for accesses that follow their rival within one statement: a place that is loaded, a
  // store, or a built-in.
  std::set<const ir::Expr*> accesses;
};

Hazards find_hazards(ir::Function* kernel);

} // namespace cuport::passes::lanes
