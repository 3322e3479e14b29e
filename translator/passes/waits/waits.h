// Finds the loops in which a thread may wait for another, and gives each a Yield.
//
// A loop may wait if whether it goes on depends, by any route, on what it reads from memory that
// another thread may be changing. Only loops that are sure to get on alone are left as they are:
// a retry of a compare-and-swap with what it found, the drawing of work from a counter, and a
// counted pass over an array.
#pragma once

#include "translator/ir/program.h"

namespace cuport::passes {

// Threads that go round a loop through a barrier let each other run anyway, and get no Yield.
void yield_in_waiting_loops(ir::Function* kernel);

// The line of a loop that may wait for a store to global memory, or 0.
unsigned find_global_wait(ir::Function* kernel);

} // namespace cuport::passes
