// Keeps Intel's CPU runtime from turning a kernel's first condition into the bounds of its loop
// over work-items. It gets that right for `i < n`. For others, such as a range of `n - i`, it
// leaves out work-items in silence or crashes. It does not try once the kernel has had a side
// effect.
#pragma once

#include "translator/ir/program.h"

namespace cuport::passes {

// The kernel has no barrier, and its Intrinsics are yet to be lowered.
void keep_guards(ir::Function* kernel);

} // namespace cuport::passes
