// The heap of kernels, in a launch whose threads allocate or free side by side.
//
// Their order decides where each block lies, and one thread reuses what another has freed. So two
// right runs leave unlike heaps, and accesses to one address by several threads are no race.
#pragma once

#include "verify/replay/plan.h"

namespace cuport::replay {

// Whether the kernel names that variable of cuport/device_services.h.
bool uses_service(const module::Module& module, const module::Kernel& kernel,
                  std::string_view symbol);

// The region that holds the heap, if the launch is such a one.
std::optional<std::size_t> contended_heap(const recording::Launch& launch, const Subject& subject,
                                          std::span<const module::Module> modules);

// Makes it seem that the original left the region alone.
void leave_out(recording::Launch& launch, std::size_t region);

} // namespace cuport::replay
