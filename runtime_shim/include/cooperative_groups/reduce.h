// Reductions over a tile or a coalesced group. Every thread gets the result.
#pragma once

#include <cooperative_groups/scan.h>

namespace cooperative_groups {

template <unsigned kSize, class T, class Operator>
__device__ __cuport::Combined<T, Operator> reduce(const __cuport::WarpTile<kSize>& tile, T value,
                                                  Operator combine) {
  __cuport::Combined<T, Operator> total = value;
#pragma unroll
  for (unsigned gap = kSize / 2; gap > 0; gap /= 2)
    total = combine(total, tile.shfl_xor(total, gap));
  return total;
}

// NVIDIA's cards reduce a warp's words in one instruction.
#define CUPORT_WARP_REDUCE(name, T, operation)                                                     \
  __device__ inline T reduce(const __cuport::WarpTile<32>&, T value, name<T>) {                    \
    return __reduce_##operation##_sync(0xFFFFFFFF, value);                                         \
  }
// clang-format off
CUPORT_WARP_REDUCE(plus, int, add)
CUPORT_WARP_REDUCE(plus, unsigned, add)
CUPORT_WARP_REDUCE(less, int, min)
CUPORT_WARP_REDUCE(less, unsigned, min)
CUPORT_WARP_REDUCE(greater, int, max)
CUPORT_WARP_REDUCE(greater, unsigned, max)
// clang-format on
#undef CUPORT_WARP_REDUCE

template <unsigned kSize, class T, class Operator>
__device__ __cuport::Combined<T, Operator> reduce(const __cuport::WideTile<kSize>& tile, T value,
                                                  Operator combine) {
  return tile.fold(reduce(__cuport::Tile<32>(), value, combine), 0, 0, kSize / 32, combine);
}

template <class T, class Operator>
__device__ __cuport::Combined<T, Operator> reduce(const coalesced_group& group, T value,
                                                  Operator combine) {
  const __cuport::Combined<T, Operator> own = value;
  return group.shfl(inclusive_scan(group, own, combine), group.size() - 1);
}

// These have finished when they return in the group's first thread.
template <class Group, class Atomic, class T, class Operator>
__device__ void reduce_update_async(const Group& group, Atomic&& target, T value,
                                    Operator combine) {
  const auto total = reduce(group, value, combine);
  if (group.thread_rank() == 0) __cuport::update(target, total, combine);
}

template <class Group, class Atomic, class T, class Operator>
__device__ auto reduce_store_async(const Group& group, Atomic&& target, T value, Operator combine)
    -> decltype(target.store(value)) {
  const auto total = reduce(group, value, combine);
  if (group.thread_rank() == 0) target.store(total, {});
}

template <class Group, class Target, class T, class Operator>
__device__ void reduce_store_async(const Group& group, Target* target, T value, Operator combine) {
  const auto total = reduce(group, value, combine);
  if (group.thread_rank() == 0) *target = total;
}

} // namespace cooperative_groups
