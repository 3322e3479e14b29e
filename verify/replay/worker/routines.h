// Calls a recorded routine again, in cuport's version of its library.
#pragma once

#include "verify/replay/protocol.h"

namespace cuport::replay {

// Throws CallFailed.
void call_routine(const Run& run, const void* const* arguments);

} // namespace cuport::replay
