// The times in a process's life at which the driver cannot be used: in a forked child, which lacks
// the driver's threads, and at exit, once the driver has destroyed its globals. None needs the
// lock.
#pragma once

namespace cuport::runtime {

// Call once, when the driver has been loaded.
void watch_process();

// Throws cudaErrorInitializationError or cudaErrorCudartUnloading, as CUDA does.
void require_driver();
bool has_driver();

// Call before a build. The driver's compiler is torn down before the rest of it.
void require_compiler();

} // namespace cuport::runtime
