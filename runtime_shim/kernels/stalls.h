// Stops a program whose blocks wait for blocks that cannot start, where it would hang.
//
// A CPU driver runs one block on each of its threads, each to its end. A loop that only a change in
// memory can end reports its block on a board while it spins (note_wait in atomic.cl). Once every
// thread has held the same wait for a while, no block is left that could make the change. A kernel
// that computes, counts or watches the clock reports nothing, and so may run for as long as it
// likes.
#pragma once

#include "runtime_shim/kernels/loaded_kernel.h"

namespace cuport::runtime {

// Returns the address of the kernel's board, which the launch passes as its global offset along z.
// `shares_memory` says that the host could end a wait too.
std::uintptr_t watch_for_stalls(const LoadedKernel& kernel, std::size_t blocks, bool shares_memory);

} // namespace cuport::runtime
