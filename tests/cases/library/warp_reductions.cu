// flags: -arch=sm_80
// __reduce_add_sync and its kin, over a whole warp and over some of its lanes.
#include "../check.h"
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

namespace cg = cooperative_groups;

__global__ void reduce_lanes(int *out, unsigned mask) {
  if ((mask >> threadIdx.x & 1) == 0) return;
  const int value = int(threadIdx.x) - 5;
  const unsigned word = value;
  out[0] = __reduce_add_sync(mask, value);
  out[1] = __reduce_min_sync(mask, value);
  out[2] = __reduce_max_sync(mask, value);
  out[3] = __reduce_min_sync(mask, word);
  out[4] = __reduce_max_sync(mask, word);
  out[5] = __reduce_and_sync(mask, word | 8);
  out[6] = __reduce_or_sync(mask, word & 15);
  out[7] = __reduce_xor_sync(mask, word);
}

__global__ void reduce_tile(int *out) {
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  const int value = int(threadIdx.x) - 5;
  out[0] = cg::reduce(warp, value, cg::less<int>());
  out[1] = cg::reduce(warp, value, cg::greater<int>());
  out[2] = cg::reduce(warp, unsigned(value), cg::less<unsigned>());
  out[3] = cg::reduce(warp, unsigned(value), cg::greater<unsigned>());
}

int main() {
  int *out = device_array<int>(8);
  reduce_lanes<<<1, 32>>>(out, 0xFFFFFFFF);
  CHECK_ALL(download(out, 8), (std::vector<int>{336, -5, 26, 0, -1, 8, 15, -32}));
  reduce_lanes<<<1, 32>>>(out, 1 << 2 | 1 << 6 | 1 << 10);
  CHECK_ALL(download(out, 8), (std::vector<int>{3, -3, 5, 1, -3, 9, 13, -7}));
  reduce_tile<<<1, 32>>>(out);
  CHECK_ALL(download(out, 4), (std::vector<int>{-5, 26, 0, -1}));
  puts("PASS");
}
