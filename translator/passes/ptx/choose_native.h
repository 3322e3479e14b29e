// Some PTX instructions are lowered twice: as they are, and as what other devices can do instead.
#pragma once

#include "translator/ir/program.h"

namespace cuport::passes {

// Whether the kernel has such instructions, and so needs a form for NVIDIA's devices.
bool has_native_ptx(ir::Function* kernel);

// Keeps one of the two, or both where it depends on the card. Then provides the shared memory that
// the other devices need: an anchor for 32-bit addresses, and the counters of named barriers.
void choose_native(ir::Program& program, ir::Function* kernel, bool is_for_nvidia);

} // namespace cuport::passes
