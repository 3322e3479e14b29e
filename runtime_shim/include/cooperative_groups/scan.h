// Prefix sums over a tile or a coalesced group.
#pragma once

#include <cooperative_groups.h>
#include <cuport/groups/operators.h>

namespace __cuport {

template <class Group, class T, class Operator>
__device__ T scan_lanes(const Group& group, T value, Operator combine) {
  for (unsigned gap = 1; gap < group.size(); gap *= 2) {
    const T earlier = group.shfl_up(value, gap);
    if (group.thread_rank() >= gap) value = combine(value, earlier);
  }
  return value;
}

// The first thread's result is of no use unless the scan is inclusive.
template <unsigned kSize, class T, class Operator>
__device__ T scan(const Tile<kSize>& tile, T value, Operator combine, bool is_inclusive) {
  const Tile<(kSize < 32 ? kSize : 32)> warp;
  const T with = scan_lanes(warp, value, combine);
  const T own = is_inclusive ? with : warp.shfl_up(with, 1);
  if constexpr (kSize > 32) {
    const T earlier = tile.fold(with, 31, 0, tile.warp_rank(), combine);
    if (tile.warp_rank() > 0)
      return is_inclusive || warp.thread_rank() > 0 ? combine(own, earlier) : earlier;
  }
  return own;
}

template <class T, class Operator>
__device__ T scan(const cooperative_groups::coalesced_group& group, T value, Operator combine,
                  bool is_inclusive) {
  const T with = scan_lanes(group, value, combine);
  return is_inclusive ? with : group.shfl_up(with, 1);
}

// The last thread adds the group's total to the atomic, and all get what that held.
template <class Group, class Atomic, class T, class Operator>
__device__ T claim(const Group& group, Atomic& target, T total, Operator combine) {
  const unsigned last = group.size() - 1;
  if (group.thread_rank() == last) total = update(target, total, combine);
  return group.shfl(total, last);
}

} // namespace __cuport

namespace cooperative_groups {

template <class Group, class T, class Operator = plus<T>>
__device__ T inclusive_scan(const Group& group, T value, Operator combine = Operator()) {
  return __cuport::scan(group, value, combine, true);
}

// The first thread gets a value-initialised T, whatever the operator.
template <class Group, class T, class Operator = plus<T>>
__device__ T exclusive_scan(const Group& group, T value, Operator combine = Operator()) {
  const T earlier = __cuport::scan(group, value, combine, false);
  return group.thread_rank() == 0 ? T() : earlier;
}

// These two start from what a cuda::atomic holds, and leave the group's total in it.
template <class Group, class Atomic, class T, class Operator = plus<T>>
__device__ T inclusive_scan_update(const Group& group, Atomic&& target, T value,
                                   Operator combine = Operator()) {
  const T with = inclusive_scan(group, value, combine);
  return combine(__cuport::claim(group, target, with, combine), with);
}

template <class Group, class Atomic, class T, class Operator = plus<T>>
__device__ T exclusive_scan_update(const Group& group, Atomic&& target, T value,
                                   Operator combine = Operator()) {
  const T earlier = exclusive_scan(group, value, combine);
  const bool is_first = group.thread_rank() == 0;
  const T start =
      __cuport::claim(group, target, is_first ? value : combine(earlier, value), combine);
  return is_first ? start : combine(start, earlier);
}

} // namespace cooperative_groups
