// Finds the memory and the textures that a launch can reach, without knowing any types.
//
// As a conservative garbage collector does, it takes every word that could be an address or a
// handle for one. A wrong guess only records more than is needed. It misses an address that is
// disguised, or that lies unaligned in device memory.
#pragma once

#include "verify/capture/snapshots.h"

namespace cuport::capture {

// Code that counts from 1, or that has a halo, passes pointers to just outside an allocation.
constexpr std::uint64_t kArgumentSlack = 4096;

// From the launch's arguments, fills in its regions as they are now, its textures and device_bytes.
void add_reachable(recording::Launch& launch, Inventory inventory, Snapshots& snapshots);

} // namespace cuport::capture
