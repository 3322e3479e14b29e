// Groups whose members are known only at run time.
#pragma once

#include <cuport/groups/tile.h>

namespace cooperative_groups {

// Any set of lanes of one warp.
class coalesced_group {
public:
  __device__ coalesced_group(unsigned lanes, unsigned meta_rank, unsigned meta_size)
      : lanes_(lanes), meta_rank_(meta_rank), meta_size_(meta_size) {}

  __device__ unsigned lanes() const { return lanes_; }
  __device__ unsigned num_threads() const { return __popc(lanes_); }
  __device__ unsigned size() const { return num_threads(); }
  __device__ unsigned thread_rank() const { return __popc(lanes_ & ((1u << __cuport_lane()) - 1)); }
  __device__ unsigned meta_group_rank() const { return meta_rank_; }
  __device__ unsigned meta_group_size() const { return meta_size_; }
  __device__ void sync() const { return __syncwarp(lanes_); }

  template <class T> __device__ T shfl(T value, unsigned rank) const {
    return __cuport::shuffle(lanes_, value, __fns(lanes_, 0, rank % size() + 1));
  }
  template <class T> __device__ T shfl_up(T value, int delta) const {
    return from_neighbour(value, -(delta + 1));
  }
  template <class T> __device__ T shfl_down(T value, unsigned delta) const {
    return from_neighbour(value, delta + 1);
  }

  __device__ unsigned ballot(int predicate) const {
    return by_rank(__ballot_sync(lanes_, predicate));
  }
  __device__ int any(int predicate) const { return __any_sync(lanes_, predicate); }
  __device__ int all(int predicate) const { return __all_sync(lanes_, predicate); }
  template <class T> __device__ unsigned match_any(T value) const {
    return by_rank(__match_any_sync(lanes_, value));
  }
  template <class T> __device__ unsigned match_all(T value, int& all_equal) const {
    return by_rank(__match_all_sync(lanes_, value, &all_equal));
  }

private:
  // A thread with no such neighbour keeps its own value.
  template <class T> __device__ T from_neighbour(T value, int offset) const {
    const unsigned lane = __fns(lanes_, __cuport_lane(), offset);
    return __cuport::shuffle(lanes_, value, lane < 32 ? lane : __cuport_lane());
  }

  // Turns a bit for each lane into a bit for each rank.
  __device__ unsigned by_rank(unsigned bits) const {
    unsigned packed = 0;
    for (unsigned rest = bits & lanes_; rest != 0; rest &= rest - 1)
      packed |= 1u << __popc(lanes_ & ((rest & -rest) - 1));
    return packed;
  }

  unsigned lanes_, meta_rank_, meta_size_;
};

__device__ inline coalesced_group coalesced_threads() {
  return coalesced_group(__activemask(), 0, 1);
}

__device__ inline coalesced_group tiled_partition(const coalesced_group& parent, unsigned size) {
  const unsigned tile = parent.thread_rank() / size;
  unsigned lanes = 0, rank = 0;
  for (unsigned rest = parent.lanes(); rest != 0; rest &= rest - 1) {
    if (rank++ / size == tile) lanes |= rest & -rest;
  }
  return coalesced_group(lanes, tile, (parent.size() + size - 1) / size);
}

// The parts are ranked by their first lanes.
template <class Group, class Label>
__device__ coalesced_group labeled_partition(const Group& parent, Label label) {
  const unsigned lanes = __match_any_sync(parent.lanes(), (unsigned long long)label);
  const unsigned first = lanes & -lanes;
  const unsigned firsts = __ballot_sync(parent.lanes(), first == 1u << __cuport_lane());
  return coalesced_group(lanes, __popc(firsts & (first - 1)), __popc(firsts));
}

template <class Group> __device__ coalesced_group binary_partition(const Group& parent, bool side) {
  const unsigned yes = __ballot_sync(parent.lanes(), side);
  const unsigned no = __ballot_sync(parent.lanes(), !side);
  const bool split = yes != 0 && no != 0;
  return coalesced_group(side ? yes : no, split && side, split ? 2 : 1);
}

// The block, or a set of lanes of one warp.
class thread_group {
public:
  __device__ thread_group(const thread_block&) : lanes_(0) {}
  __device__ thread_group(const coalesced_group& group) : lanes_(group.lanes()) {}
  template <unsigned kSize>
  __device__ thread_group(const __cuport::Tile<kSize>& tile) : lanes_(tile.lanes()) {}

  __device__ unsigned long long num_threads() const {
    return lanes_ ? __popc(lanes_) : thread_block::size();
  }
  __device__ unsigned long long size() const { return num_threads(); }
  __device__ unsigned long long thread_rank() const {
    return lanes_ ? coalesced_group(lanes_, 0, 1).thread_rank() : thread_block::thread_rank();
  }
  __device__ void sync() const {
    if (lanes_)
      __syncwarp(lanes_);
    else
      __syncthreads();
  }

  // The lanes of this thread's warp that belong to the group.
  __device__ unsigned lanes() const {
    const unsigned from_warp_on = thread_block::size() - (thread_block::thread_rank() & -32);
    return lanes_ ? lanes_ : from_warp_on < 32 ? (1u << from_warp_on) - 1 : 0xFFFFFFFF;
  }

private:
  unsigned lanes_; // Zero for the block.
};

// The size is a power of two, and at most 32.
__device__ inline thread_group tiled_partition(const thread_group& parent, unsigned size) {
  return tiled_partition(coalesced_group(parent.lanes(), 0, 1), size);
}

} // namespace cooperative_groups
