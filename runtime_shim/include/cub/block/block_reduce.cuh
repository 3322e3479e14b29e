// cub::BlockReduce. The first thread gets the result.
#pragma once

#include <cub/warp/warp_reduce.cuh>

namespace cub {

// A hint: all of them reduce each warp and then the warps' results.
enum BlockReduceAlgorithm {
  BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY,
  BLOCK_REDUCE_RAKING,
  BLOCK_REDUCE_WARP_REDUCTIONS
};

template <class T, int kX, BlockReduceAlgorithm = BLOCK_REDUCE_WARP_REDUCTIONS, int kY = 1,
          int kZ = 1>
class BlockReduce {
  static constexpr int kThreads = kX * kY * kZ;
  using Warps = __cuport::Warps<T, kThreads>;

public:
  using TempStorage = typename Warps::Storage;
  __device__ BlockReduce() : storage_(Warps::own_storage()) {}
  __device__ explicit BlockReduce(TempStorage& storage) : storage_(storage) {}

  template <class Operator> __device__ T Reduce(T value, Operator combine, int valid = kThreads) {
    valid = min(valid, kThreads);
    value = __cuport::Lanes<32>::reduce(Warps::mask(), value, combine,
                                        min(32, valid - 32 * Warps::warp()));
    if (__cuport_lane() == 0) storage_.of_warp(Warps::warp()) = value;
    __syncthreads();
    if (Warps::rank() == 0) {
      for (int warp = 1; 32 * warp < valid; ++warp) value = combine(value, storage_.of_warp(warp));
    }
    return value;
  }
  template <int kItems, class Operator> __device__ T Reduce(T (&values)[kItems], Operator combine) {
    T own = values[0];
    for (int i = 1; i < kItems; ++i) own = combine(own, values[i]);
    return Reduce(own, combine);
  }

  __device__ T Sum(T value, int valid = kThreads) { return Reduce(value, cub::Sum(), valid); }
  template <int kItems> __device__ T Sum(T (&values)[kItems]) { return Reduce(values, cub::Sum()); }

private:
  TempStorage& storage_;
};

} // namespace cub
