// Including cooperative_groups.h is enough to name uintptr_t and the fixed-width integers.
#include <cooperative_groups.h>

__global__ void low_bits(const char *bytes, uint32_t *out) {
  const unsigned rank = cooperative_groups::this_thread_block().thread_rank();
  out[rank] = uint32_t(reinterpret_cast<uintptr_t>(bytes + rank) & 3);
}

#include "../../cases/check.h"

int main() {
  unsigned *out = device_array<unsigned>(6);
  low_bits<<<1, 6>>>(device_array<char>(6), out);
  CHECK_ALL(download(out, 6), (std::vector<unsigned>{0, 1, 2, 3, 0, 1}));
  puts("PASS");
}
