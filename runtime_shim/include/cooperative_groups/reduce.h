// Reductions over a tile or a coalesced group. Every thread gets the result.
#pragma once

#include <cooperative_groups/scan.h>

namespace cooperative_groups {

template <unsigned kSize, class T, class Operator>
__device__ auto reduce(const __cuport::Tile<kSize>& tile, T value, Operator combine) ->
    typename std::decay<decltype(combine(value, value))>::type {
  typename std::decay<decltype(combine(value, value))>::type total = value;
#pragma unroll
  for (unsigned gap = kSize / 2; gap > 0; gap /= 2)
    total = combine(total, tile.shfl_xor(total, gap));
  return total;
}

template <class T, class Operator>
__device__ auto reduce(const coalesced_group& group, T value, Operator combine) ->
    typename std::decay<decltype(combine(value, value))>::type {
  const typename std::decay<decltype(combine(value, value))>::type own = value;
  return group.shfl(inclusive_scan(group, own, combine), group.size() - 1);
}

} // namespace cooperative_groups
