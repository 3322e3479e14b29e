// Makes loops that only a change in global memory can end report that they are spinning, so that
// the runtime can tell a deadlock between blocks from a long computation.
//
//   while (*flag == 0) {}   ->   uint spins = 0;
//                                while (*flag == 0) spins = note_wait(spins, 12, true);
//
// A wrong report could stop a right program, so this errs the other way: a loop that counts, reads
// the clock or stores anything is left alone.
#pragma once

#include "translator/ir/program.h"

namespace cuport::passes {

// The kernel must have its own copy of each function. Returns whether it has such a loop.
bool add_stall_notes(ir::Program& program, ir::Function* kernel);

// For a kernel that will be made resumable, with its syncs inlined. One thread may then work on
// while another of its block waits, so every other loop that yields reports progress.
void add_progress_notes(ir::Function& kernel);

} // namespace cuport::passes
