// Finds where threads may pass by a barrier or a warp operation, and whether a flag can stand in.
//
// With an active flag, all threads go through every operation together, and those that would not
// be there sit it out. That is right unless such a thread would have taken part from elsewhere:
//  - one that skips a barrier must do nothing more than exit;
//  - one that skips a masked warp operation must meet no other of its kind before the next barrier.
#pragma once

#include "translator/ir/program.h"

namespace cuport::passes {

struct Divergence {
  // The branches, loops and jumps that let some threads skip an operation.
  std::set<const ir::Stmt*> statements;
  // For people, with file and line. Empty if the kernel has only uniform barriers.
  std::string reason;
  // Why a flag would be wrong, or empty.
  std::string obstacle;
  bool parts_at_barriers = false; // One obstacle is that threads skip a barrier and go on.
  bool syncs_in_switch = false;
  // Threads do some work on their way out that a barrier must wait for. Hardware whose lanes run
  // in step might put that work after the barrier.
  bool orders_exits = false;
};

// The kernel has been through inline_syncs and lower_exits. `run` is as for find_varying.
Divergence find_divergence(const ir::Function& kernel, unsigned run = 0);

} // namespace cuport::passes
