// Calls a recorded cuBLAS routine again, in the shim's cuBLAS.
#pragma once

#include "verify/replay/protocol.h"

namespace cuport::replay {

// Throws CallFailed.
void call_routine(const Run& run, const void* const* arguments);

} // namespace cuport::replay
