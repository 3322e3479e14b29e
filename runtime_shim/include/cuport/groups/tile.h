// Tiles whose size is a constant. A tile within a warp is known from the lane alone, so the
// translator sees constant masks for whole warps.
#pragma once

#include <cuport/groups/block.h>
#include <cuport/shuffle.h>

namespace __cuport {

template <unsigned kSize> struct PlaceInWarp {
  static __device__ unsigned thread_rank() { return __cuport_lane() % kSize; }
  static __device__ unsigned lanes() { return ((1u << kSize) - 1) << (__cuport_lane() & -kSize); }
  // Turns a bit for each lane into a bit for each rank.
  static __device__ unsigned by_rank(unsigned bits) {
    return bits >> (__cuport_lane() & -kSize) & ((1u << kSize) - 1);
  }
};

template <> struct PlaceInWarp<32> {
  static __device__ unsigned thread_rank() { return __cuport_lane(); }
  static __device__ unsigned lanes() { return 0xFFFFFFFF; }
  static __device__ unsigned by_rank(unsigned bits) { return bits; }
};

template <unsigned kSize> struct WarpTile : PlaceInWarp<kSize> {
  using PlaceInWarp<kSize>::by_rank;
  using PlaceInWarp<kSize>::lanes;

  static __device__ void sync() { return __syncwarp(lanes()); }

  template <class T> static __device__ T shfl(T value, int rank) {
    return shuffle(lanes(), value, rank, kSize);
  }
  template <class T> static __device__ T shfl_up(T value, unsigned delta) {
    return shuffle_up(lanes(), value, delta, kSize);
  }
  template <class T> static __device__ T shfl_down(T value, unsigned delta) {
    return shuffle_down(lanes(), value, delta, kSize);
  }
  template <class T> static __device__ T shfl_xor(T value, unsigned bits) {
    return shuffle_xor(lanes(), value, bits, kSize);
  }

  static __device__ unsigned ballot(int predicate) {
    return by_rank(__ballot_sync(lanes(), predicate));
  }
  static __device__ int any(int predicate) { return ballot(predicate) != 0; }
  static __device__ int all(int predicate) { return ballot(!predicate) == 0; }
  template <class T> static __device__ unsigned match_any(T value) {
    return by_rank(__match_any_sync(lanes(), value));
  }
  template <class T> static __device__ unsigned match_all(T value, int& all_equal) {
    return by_rank(__match_all_sync(lanes(), value, &all_equal));
  }
};

// A tile of several warps. They meet at a counter in shared memory, which is cleared when the tile
// is made, and exchange values through a slot for each warp.
template <unsigned kSize> struct WideTile {
  static constexpr unsigned kWarps = kSize / 32;

  static __device__ unsigned thread_rank() { return rank_in_block() % kSize; }
  static __device__ unsigned warp_rank() { return thread_rank() / 32; }
  CUPORT_UNSUPPORTED("keep a tile of several warps in its own type, and partition it by size")
  static unsigned lanes();

  // An earlier tile of this size may still be in use when some threads get here.
  template <class Parent> static __device__ void start(const Parent& parent) {
    parent.sync();
    if (thread_rank() == 0) *arrivals() = 0;
    parent.sync();
  }

  static __device__ void sync() {
    __syncwarp();
    if (__cuport_lane() == 0) {
      __threadfence_block();
      const unsigned goal = (atomicAdd(arrivals(), 1) / kWarps + 1) * kWarps;
      while ((int)(*(volatile unsigned*)arrivals() - goal) < 0) continue;
      __threadfence_block();
    }
    __syncwarp();
  }

  // Combines, in their order, what the lane `from` holds in each of the warps from `first` up to
  // `end`. If there are none, a thread gets the value of the warp `first`.
  template <class T, class Operator>
  static __device__ T fold(T value, unsigned from, unsigned first, unsigned end, Operator combine) {
    T* const slots = slots_of_block<T>() + rank_in_block() / kSize * kWarps;
    if (__cuport_lane() == from) slots[warp_rank()] = value;
    sync();
    T total = slots[first];
    for (unsigned warp = first + 1; warp < end; ++warp) total = combine(total, slots[warp]);
    sync();
    return total;
  }

  // All threads must name the same rank.
  template <class T> static __device__ T shfl(T value, int rank) {
    const unsigned source = rank % kSize;
    return fold(value, source % 32, source / 32, 0, [](const T& only, const T&) { return only; });
  }
  static __device__ int any(int predicate) {
    return fold(__any_sync(0xFFFFFFFF, predicate), 0, 0, kWarps,
                [](int a, int b) { return a | b; });
  }
  static __device__ int all(int predicate) { return !any(!predicate); }

private:
  static __device__ unsigned rank_in_block() {
    return cooperative_groups::thread_block::thread_rank();
  }
  static __device__ unsigned* arrivals() {
    __shared__ unsigned tile_arrivals[1024 / kSize];
    return &tile_arrivals[rank_in_block() / kSize];
  }
  template <class T> static __device__ T* slots_of_block() {
    __shared__ __align__(alignof(T)) unsigned char tile_slots[32 * sizeof(T)];
    return (T*)tile_slots;
  }
};

template <unsigned kSize>
struct Tile : std::conditional<(kSize <= 32), WarpTile<kSize>, WideTile<kSize>>::type {
  static_assert(kSize > 0 && kSize <= 1024 && (kSize & (kSize - 1)) == 0,
                "a tile's size is a power of two, up to 1024");
  static __device__ constexpr unsigned num_threads() { return kSize; }
  static __device__ constexpr unsigned size() { return kSize; }
};

} // namespace __cuport

namespace cooperative_groups {

template <unsigned kSize, class Parent = void>
class thread_block_tile : public __cuport::Tile<kSize> {
public:
  static __device__ unsigned meta_group_rank() { return Parent::thread_rank() / kSize; }
  static __device__ unsigned meta_group_size() { return (Parent::size() + kSize - 1) / kSize; }
};

// A tile that has forgotten the type of its parent.
template <unsigned kSize> class thread_block_tile<kSize, void> : public __cuport::Tile<kSize> {
public:
  template <class Parent>
  __device__ thread_block_tile(const thread_block_tile<kSize, Parent>& tile)
      : rank_(tile.meta_group_rank()), count_(tile.meta_group_size()) {}

  __device__ unsigned meta_group_rank() const { return rank_; }
  __device__ unsigned meta_group_size() const { return count_; }

private:
  unsigned rank_, count_;
};

template <unsigned kSize, class Parent>
__device__ thread_block_tile<kSize, Parent> tiled_partition(const Parent& parent) {
  if constexpr (kSize > 32) __cuport::WideTile<kSize>::start(parent);
  return thread_block_tile<kSize, Parent>();
}

__device__ inline thread_block_tile<1> this_thread() {
  return tiled_partition<1>(this_thread_block());
}

} // namespace cooperative_groups
