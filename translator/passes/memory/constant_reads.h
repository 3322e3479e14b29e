// Tells whether a kernel's reads of constant memory suit a cache that serves one address at a time.
//
// The answer only chooses between two ways to get the same values, so it is a guess. It ignores the
// order of statements and what branches depend on, and all calls of a function count as one.
#pragma once

#include "translator/ir/program.h"

namespace cuport::passes {

// Whether few such reads, if any, have an address that depends on the thread. The spaces must be
// known.
bool broadcasts_constants(ir::Function* kernel);

} // namespace cuport::passes
