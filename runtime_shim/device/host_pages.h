// Ordinary pages of the host, laid over the addresses of coarse-grained SVM.
//
// AMD's runtime gives the host either nothing there, or a window onto the card that is uncached and
// hundreds of times slower to read than RAM. The card has page tables of its own, so after this it
// still finds its memory at those addresses, while the host finds RAM. The runtime does the same
// when SVM is mapped on a machine that has no such window.
#pragma once

#include <cstddef>
#include <memory>

namespace cuport::runtime {

// The range is whole pages. The driver's mapping comes back when the result goes, since the driver
// reuses it. Null on failure, after which the addresses may be another thread's.
std::shared_ptr<void> lay_host_pages(void* start, std::size_t bytes);

} // namespace cuport::runtime
