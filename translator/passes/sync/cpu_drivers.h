// Steers a portable form round two faults of PoCL's compiler, each of which gives wrong results.
//
//  - It makes a __local variable private if it sees all its accesses at constant offsets.
//  - If a loop with a barrier ends in a branch, it lets one work-item take that branch for all.
//
// The remedies are calls to support code that is empty on NVIDIA's and AMD's devices.
#pragma once

#include "translator/ir/program.h"

namespace cuport::passes {

// Every barrier and warp operation of the kernel is reached by all its threads.
void guard_against_cpu_drivers(ir::Function* kernel);

} // namespace cuport::passes
