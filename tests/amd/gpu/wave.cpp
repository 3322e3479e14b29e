#include "tests/amd/gpu/wave.h"

#include <cstdio>

namespace gfx {

void Wave::fault(const char* what, u64 address) const {
  char text[100];
  std::snprintf(text, sizeof text, "FAULT: %s address %#lx in: ", what, address);
  die(text + *instruction);
}

void Wave::find_pages(u64 address, u64 size) {
  for (const Range& pages : group->seen)
    if (pages.holds(address, size)) {
      latest_ = pages;
      return;
    }
  latest_ = mapped_pages(address, size);
  if (!latest_.holds(address, size)) fault("global", address);
  group->reached[latest_.begin] = latest_;
  group->seen[group->oldest_seen++ % group->seen.size()] = latest_;
}

} // namespace gfx
