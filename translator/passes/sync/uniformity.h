// Finds the branches, loops and jumps on which the threads of a block may part.
//
// "Uniform" is judged among the threads that get there: after `if (i >= n) return;`, a loop up to
// `n` is still uniform. A plain load from a uniform address is uniform, since anything else would
// be a data race.
#pragma once

#include "translator/ir/program.h"

namespace cuport::passes {

// Whether this node may differ between threads even if its operands do not.
bool is_source_of_variety(const ir::Expr& expr);

// Each `if`, `switch` and loop whose condition varies, and each jump that only some threads take.
// With a `run` of 32 or 64, only those that may part that many neighbours; see waves/runs.h.
std::set<const ir::Stmt*> find_varying(const ir::Function& kernel, unsigned run = 0);

} // namespace cuport::passes
