// Steers a portable form round faults of CPU drivers' compilers, each of which gives wrong results.
//
//  - PoCL makes a __local variable private if it sees all its accesses at constant offsets.
//  - It takes a private variable for the same in all work-items if a stored pointer changes it.
//  - Intel's misses the stores to a __local variable through a pointer that changes.
//  - Intel's mixes up what work-items have loaded from one place; see broadcasts.h.
//  - If a loop with a barrier ends in a branch, PoCL lets one work-item take that branch for all.
//  - It does the same with branches before and after one that holds a barrier.
//
// The remedies are calls to support code that is empty on NVIDIA's and AMD's devices.
#pragma once

#include "module/module.h"
#include "translator/ir/program.h"

namespace cuport::passes {

// The kernel is a form for `target` whose Intrinsics are yet to be lowered.
void guard_against_cpu_drivers(ir::Function* kernel, module::Target target);

// Where its optimiser is off, as for a resumable kernel, Intel's runtime gives a __local variable
// two places if one call names it twice. This needs all arguments, so it follows the handing down.
void separate_repeated_addresses(ir::Function& kernel);

} // namespace cuport::passes
