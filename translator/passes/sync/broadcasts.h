// Protects what a thread has read from a fixed place in shared memory, as a reduction's result.
//
//   if (tid == 0) low = sums[0];
//   sums[tid] = high;
//   __syncthreads();
//
// Intel's CPU runtime lets all work-items make that load, and keeps one copy of it across the
// barrier: the last one's, which already sees the store. So such a load gets an offset of zero that
// seems to depend on the work-item.
#pragma once

#include "translator/ir/program.h"

namespace cuport::passes {

void protect_broadcasts(ir::Function* kernel);

} // namespace cuport::passes
