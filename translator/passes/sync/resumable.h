// Turns a kernel into a state machine, which is slow and right on every device.
//
// Each work-item runs to its next barrier or warp operation, notes what it waits for and where to
// go on, and joins all the others in one call to `schedule_round`. That releases those whose
// partners have arrived or exited. The loop around both ends when every item has exited.
#pragma once

#include "translator/ir/program.h"

namespace cuport::passes {

// The kernel has been through inline_syncs and lower_exits. Returns a copy.
ir::Function* make_resumable(ir::Program& program, const ir::Function& kernel);

} // namespace cuport::passes
