// Turns jumps out of a block into the clearing of a flag, and skips what they would have skipped.
#pragma once

#include "translator/ir/program.h"

#include <functional>

namespace cuport::passes {

// `replace` sees each return, and each break or continue that leaves the block. It returns the
// statements that take its place, which must clear `flag`.
void replace_jumps(ir::Block& block, ir::Variable* flag,
                   const std::function<ir::Block(ir::Stmt)>& replace);

// Splits `T x = value;` into a declaration in `front` and an assignment in `out`. A scalar starts
// at zero, so that a thread which skips the assignment holds nothing undefined.
void hoist_declaration(ir::Program& program, ir::Stmt declaration, ir::Block& front,
                       ir::Block& out);

} // namespace cuport::passes
