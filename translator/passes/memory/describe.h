// Tells `cuport verify` what a kernel's memory holds, and which of it can show the order of
// threads.
//
// It reads the kernel as the frontend lowered it, so no later pass can colour what it says.
#pragma once

#include "module/memory_use.h"
#include "translator/ir/program.h"

namespace cuport::passes {

// The kernel and its callees must be flat.
module::MemoryUse describe_memory(ir::Function* kernel);

} // namespace cuport::passes
