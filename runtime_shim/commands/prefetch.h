// Moves the pages of managed memory ahead of their use, in a stream's order.
#pragma once

#include "runtime_shim/queue/queue.h"

namespace cuport::runtime {

// To the host if there is no device. Does nothing where pages do not move. May give the lock up.
void prefetch(const void* start, std::size_t bytes, const Device* to, Stream& stream);

} // namespace cuport::runtime
