// Brings every barrier and warp operation into the kernel's own body, each as a whole statement.
#pragma once

#include "translator/ir/program.h"

namespace cuport::passes {

void inline_syncs(ir::Program& program, ir::Function* kernel);

// The operation of such a statement, or null.
const ir::Expr* sync_of(const ir::Stmt& stmt);
ir::Expr* sync_of(ir::Stmt& stmt);

} // namespace cuport::passes
