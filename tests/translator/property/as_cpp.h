// Makes generated kernels plain C++, on top of the emulator.
#pragma once

#include "emulator.h"

#include <utility>

#define __global__
#define __device__
#define __shared__
#define threadIdx cuport::property::thread_index
#define blockIdx cuport::property::block_index
#define blockDim cuport::property::block_size
#define KERNEL(seed)                                                                               \
  const bool added_##seed = cuport::property::add_kernel(seed, seed_##seed::kernel_##seed);

using cuport::property::lane;
using cuport::property::meet;
using cuport::property::Meeting;

inline int __syncthreads_count(bool vote) { return int(meet(Meeting::Barrier, 0, vote)); }
inline void __syncthreads() { __syncthreads_count(false); }
inline int __syncthreads_or(bool vote) { return __syncthreads_count(vote) > 0; }
inline int __syncthreads_and(bool vote) { return __syncthreads_count(!vote) == 0; }

inline void __syncwarp(unsigned mask) { meet(Meeting::Sync, mask, 0); }
inline unsigned __ballot_sync(unsigned mask, bool vote) {
  return meet(Meeting::Ballot, mask, vote);
}
inline int __any_sync(unsigned mask, bool vote) { return __ballot_sync(mask, vote) != 0; }
inline int __all_sync(unsigned mask, bool vote) { return __ballot_sync(mask, !vote) == 0; }
inline unsigned __match_any_sync(unsigned mask, unsigned value) {
  return meet(Meeting::Match, mask, value);
}

// Reads the lane at `position` in the caller's segment, or its own if that lies outside `[low,
// width)`.
inline unsigned read_segment(unsigned mask, unsigned value, int position, int width, int low = 0) {
  const int first = int(lane()) / width * width;
  return meet(Meeting::Shuffle, mask, value,
              position >= low && position < width ? first + position : lane());
}
inline unsigned __shfl_sync(unsigned mask, unsigned value, unsigned source, int width) {
  return read_segment(mask, value, int(source % width), width);
}
inline unsigned __shfl_up_sync(unsigned mask, unsigned value, int delta, int width) {
  return read_segment(mask, value, int(lane()) % width - delta, width);
}
inline unsigned __shfl_down_sync(unsigned mask, unsigned value, int delta, int width) {
  return read_segment(mask, value, int(lane()) % width + delta, width);
}
inline unsigned __shfl_xor_sync(unsigned mask, unsigned value, int flip, int width) {
  return read_segment(mask, value, (int(lane()) ^ flip) - int(lane()) / width * width, width, -32);
}

template <class T> T SHIFT_LEFT(T value, unsigned count) { return count > 31 ? 0 : value << count; }
template <class T> T SHIFT_RIGHT(T value, unsigned count) {
  return T(std::int64_t{value} >> count);
}

inline int TO_INT(double value) {
  return value >= 0x1p31 ? INT32_MAX : value < -0x1p31 ? INT32_MIN : int(value);
}

inline unsigned TOGETHER(unsigned mask) { return __ballot_sync(mask, true); }

inline void ADD_IN_STEP(unsigned mask, volatile unsigned& to, volatile unsigned& from) {
  __syncwarp(mask);
  const unsigned sum = to + from;
  __syncwarp(mask);
  to = sum;
  __syncwarp(mask);
}

inline void GIVE_WAY() { cuport::property::give_way(); }
inline void __threadfence_block() {}

inline unsigned atomicExch(unsigned* place, unsigned value) { return std::exchange(*place, value); }
inline unsigned atomicCAS(unsigned* place, unsigned expected, unsigned value) {
  return atomicExch(place, *place == expected ? value : *place);
}
