// Ends a thread without PTX's `exit`: a flag is set, and each caller returns when it sees it.
#pragma once

#include "translator/ir/program.h"

namespace cuport::passes {

void lower_exits(ir::Program& program, ir::Function* kernel);

} // namespace cuport::passes
