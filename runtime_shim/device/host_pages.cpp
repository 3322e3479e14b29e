#include "runtime_shim/device/host_pages.h"

#include <sys/mman.h>

namespace cuport::runtime {

std::shared_ptr<void> lay_host_pages(void* start, std::size_t bytes) {
  constexpr int kOrdinary = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
  const auto move = [bytes](void* from, void* to) {
    return mremap(from, bytes, bytes, MREMAP_MAYMOVE | MREMAP_FIXED, to) == to;
  };
  void* const aside = mmap(nullptr, bytes, PROT_NONE, kOrdinary, -1, 0);
  if (aside == MAP_FAILED || !move(start, aside)) return nullptr;
  // A device's mapping cannot be copied, so for a moment the range is free for any thread to take.
  if (mmap(start, bytes, PROT_READ | PROT_WRITE, kOrdinary | MAP_FIXED_NOREPLACE, -1, 0) != start)
    return nullptr;
  return {start, [move, aside](void* pages) { move(aside, pages); }};
}

} // namespace cuport::runtime
