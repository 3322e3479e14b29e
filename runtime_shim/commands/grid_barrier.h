// What a launch needs if its kernel may call grid.sync().
#pragma once

#include "runtime_shim/kernels/loaded_kernel.h"
#include "runtime_shim/queue/queue.h"

namespace cuport::runtime {

// Whether all the blocks can run at once. May give the lock up.
bool is_resident(LoadedKernel& kernel, const LaunchShape& shape);

// Call just before the launch. Such kernels share their barrier and need the whole device, so they
// take turns. One whose grid is not resident stops at the barrier, where it would hang.
void prepare_grid_barrier(LoadedKernel& kernel, std::size_t variable, const LaunchShape& shape,
                          Queue& queue);

} // namespace cuport::runtime
