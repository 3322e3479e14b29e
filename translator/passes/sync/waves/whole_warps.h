// Keeps a kernel as it is written on AMD where its threads part, but only in whole warps.
//
//   if (threadIdx.x < 128) { produce(); __syncthreads(); }
//   else                   { __syncthreads(); consume(); }
//
// AMD's barrier counts wavefronts, wherever in the code they stand, and a warp operation needs only
// the lanes of its own warp. So what must not part is a wavefront at a barrier, and a warp at a
// warp operation.
#pragma once

#include "module/module.h"
#include "translator/passes/sync/divergence.h"

namespace cuport::passes {

// Whether a kernel that diverges so can run as it is written, whichever threads share a wavefront.
inline bool suits_any_wavefront(const Divergence& divergence) {
  return divergence.obstacle.empty() && !divergence.orders_exits;
}

// For a kernel that does not suit them all: what a launch must see to, or None if nothing helps.
module::WarpNeed find_warp_need(const ir::Function& kernel, const Divergence& in_block);

// For people: "only whole warps part".
std::string describe(module::WarpNeed need);

// Passes the conditions that decide which barriers a wavefront meets through wave_uniform. AMD's
// compiler may otherwise take a wavefront through a branch that none of its lanes is in, and the
// barriers there would count.
void mark_wave_branches(ir::Function& kernel, module::WarpNeed need);

} // namespace cuport::passes
