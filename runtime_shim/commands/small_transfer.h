// Small synchronous copies between pageable memory and the device, whose cost is that of the
// driver's calls and waits. On NVIDIA they pass through a few pinned pages, which the device
// reaches at once, and an upload does not wait for itself.
#pragma once

#include "runtime_shim/queue/enqueue.h"
#include "runtime_shim/queue/queue.h"

namespace cuport::runtime {

// Up to this size, a copy takes little longer than its call.
constexpr std::size_t kLargestSmall = 64 << 10;

// Pins those pages now.
void prepare_small_transfers(Device& device);

// One side is plain device memory. False if it is better done in the usual way.
bool transfer_small(Queue& queue, const Region& to, const Region& from, std::size_t bytes);

} // namespace cuport::runtime
