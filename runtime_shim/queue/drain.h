// Waits for work, but only for so long.
#pragma once

#include "runtime_shim/queue/queue.h"

#include <chrono>

namespace cuport::runtime {

// Gives the lock up meanwhile.
bool finishes_within(Queue& queue, std::chrono::microseconds patience);

// A CPU driver may crash if the process ends under a kernel that it is building or running. After
// this call, the process waits a little for such work first.
void drain_at_exit();

} // namespace cuport::runtime
