// Finds the floating-point fields whose order changes nothing but their rounding.
//
// Atomics that add are the plain case, which the source shows. A sum under a lock, or by the last
// block to finish, looks in the source like any value that order decides. It is told from one by
// how little it changes, and is then compared within its rounding, where the other is left out.
#pragma once

#include "verify/compare/changes.h"

namespace cuport::compare {

// Against real CUDA. A sum under a lock whose terms cancel may change by much of its own size, so
// it is known by its halves instead, which add up to it.
void excuse_cancelling_sums(Comparison& comparison);

// Fills in Comparison::sums. Against real CUDA it also settles the fields that turn out not to
// depend on the order of blocks at all.
void find_sums(Comparison& comparison, const Changes& changes);

} // namespace cuport::compare
