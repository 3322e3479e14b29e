// cub::BlockScan, for one value or an array of values in each thread.
#pragma once

#include <cub/warp/warp_scan.cuh>

namespace cub {

// A hint: all of them scan each warp and then add what the earlier warps hold.
enum BlockScanAlgorithm { BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS };

template <class T, int kX, BlockScanAlgorithm = BLOCK_SCAN_RAKING, int kY = 1, int kZ = 1>
class BlockScan {
  using Warps = __cuport::Warps<T, kX * kY * kZ>;
  template <class Items> using Input = typename __cuport::Exactly<Items>::Type;

public:
  using TempStorage = typename Warps::Storage;
  __device__ BlockScan() : storage_(Warps::own_storage()) {}
  __device__ explicit BlockScan(TempStorage& storage) : storage_(storage) {}

  // `Items` is T or an array of T. A further argument receives the block's total.
  template <class Items, class Operator, class... Total>
  __device__ void InclusiveScan(const Input<Items>& in, Items& out, Operator combine,
                                Total&... total) {
    T running = before(in, combine, total...);
    for (int i = 0; i < count<Items>(); ++i) {
      const bool first = i == 0 && Warps::rank() == 0;
      at(out)[i] = running = first ? at(in)[i] : combine(running, at(in)[i]);
    }
  }

  template <class Items, class Operator, class... Total>
  __device__ void ExclusiveScan(const Input<Items>& in, Items& out, T initial, Operator combine,
                                Total&... total) {
    const T earlier = before(in, combine, total...);
    T running = Warps::rank() == 0 ? initial : combine(initial, earlier);
    for (int i = 0; i < count<Items>(); ++i) {
      const T value = at(in)[i];
      at(out)[i] = running;
      running = combine(running, value);
    }
  }

  template <class Items, class... Total>
  __device__ void InclusiveSum(const Input<Items>& in, Items& out, Total&... total) {
    InclusiveScan(in, out, Sum(), total...);
  }
  template <class Items, class... Total>
  __device__ void ExclusiveSum(const Input<Items>& in, Items& out, Total&... total) {
    ExclusiveScan(in, out, T(), Sum(), total...);
  }

private:
  template <class Items> static __device__ constexpr int count() {
    return sizeof(Items) / sizeof(T);
  }
  template <class Item> static __device__ Item* at(Item& item) { return &item; }
  template <class Item, int kCount> static __device__ Item* at(Item (&items)[kCount]) {
    return items;
  }

  // What the earlier threads hold together. It means nothing in the first thread.
  template <class Items, class Operator>
  __device__ T before(const Items& in, Operator combine, T& total) {
    T own = at(in)[0];
    for (int i = 1; i < count<Items>(); ++i) own = combine(own, at(in)[i]);
    own = __cuport::Lanes<32>::scan(Warps::mask(), own, combine);
    T earlier = __cuport::shuffle_up(Warps::mask(), own, 1);
    if (__cuport_lane() == Warps::present() - 1) storage_.of_warp(Warps::warp()) = own;
    __syncthreads();
    total = storage_.of_warp(0);
    for (int warp = 1; warp < Warps::kCount; ++warp) {
      if (warp == Warps::warp()) earlier = __cuport_lane() == 0 ? total : combine(total, earlier);
      total = combine(total, storage_.of_warp(warp));
    }
    return earlier;
  }
  template <class Items, class Operator> __device__ T before(const Items& in, Operator combine) {
    T total = at(in)[0];
    return before(in, combine, total);
  }

  TempStorage& storage_;
};

} // namespace cub
