// Prefix sums over a tile or a coalesced group.
#pragma once

#include <cooperative_groups.h>
#include <cuport/groups/operators.h>

namespace cooperative_groups {

template <class Group, class T, class Operator = plus<T>>
__device__ T inclusive_scan(const Group& group, T value, Operator combine = Operator()) {
  for (unsigned gap = 1; gap < group.size(); gap *= 2) {
    const T earlier = group.shfl_up(value, gap);
    if (group.thread_rank() >= gap) value = combine(value, earlier);
  }
  return value;
}

// The first thread gets a value-initialised T, whatever the operator.
template <class Group, class T, class Operator = plus<T>>
__device__ T exclusive_scan(const Group& group, T value, Operator combine = Operator()) {
  const T earlier = group.shfl_up(inclusive_scan(group, value, combine), 1);
  return group.thread_rank() == 0 ? T() : earlier;
}

} // namespace cooperative_groups
