// Decides which of a kernel's pointers to global memory are `restrict`.
//
// To a compiler the word also means that no other thread changes the memory, so that a value may
// be kept across a barrier. That no longer follows once the pointer has escaped.
#pragma once

#include "translator/ir/program.h"

namespace cuport::passes {

// Whether it has a barrier, a fence, an atomic or a volatile access.
bool talks_to_other_threads(ir::Function* kernel);

// Whether it has a fence or a volatile access, or uses an atomic's result. It may then wait for the
// host or another kernel, so that even memory which it only reads can change while it runs.
bool may_wait_without_barrier(ir::Function* kernel);

// Drops the word where a compiler could then move an access past what orders it. Gives it to the
// module's variables that nothing else can reach, since nvcc tells those apart by their names.
void settle_restrict(ir::Function* kernel, bool loads_pointers);

// For a kernel that talks to other threads, once its variables are parameters.
void let_restricted_pointers_escape(ir::Function& kernel);

} // namespace cuport::passes
