// Ends the threads that wait for one which has failed.
//
// Under CUDA, a failed assert or __trap ends the whole kernel. Here it ends one thread and leaves a
// mark in the log, so a loop that waits for another thread looks for that mark now and then.
#pragma once

#include "translator/ir/program.h"

namespace cuport::passes {

void leave_waits_on_failure(ir::Program& program, ir::Function* kernel);

} // namespace cuport::passes
