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

#define CUPORT_WIDE_TILE CUPORT_UNSUPPORTED("use tiles of at most 32 threads, or the whole block")

template <unsigned kSize> struct WideTile {
  static __device__ unsigned thread_rank() {
    return cooperative_groups::thread_block::thread_rank() % kSize;
  }
  CUPORT_WIDE_TILE static unsigned lanes();
  CUPORT_WIDE_TILE static void sync();
  CUPORT_WIDE_TILE static int any(int predicate);
  CUPORT_WIDE_TILE static int all(int predicate);
  template <class T> CUPORT_WIDE_TILE static T shfl(T value, int rank);
  template <class T> CUPORT_WIDE_TILE static T shfl_up(T value, unsigned delta);
  template <class T> CUPORT_WIDE_TILE static T shfl_xor(T value, unsigned bits);
};

#undef CUPORT_WIDE_TILE

template <unsigned kSize>
struct Tile : std::conditional<(kSize <= 32), WarpTile<kSize>, WideTile<kSize>>::type {
  static_assert(kSize > 0 && (kSize & (kSize - 1)) == 0, "a tile's size is a power of two");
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
__device__ thread_block_tile<kSize, Parent> tiled_partition(const Parent&) {
  return thread_block_tile<kSize, Parent>();
}

__device__ inline thread_block_tile<1> this_thread() {
  return tiled_partition<1>(this_thread_block());
}

} // namespace cooperative_groups
