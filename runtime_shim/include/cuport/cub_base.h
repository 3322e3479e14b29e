// What CUB's collectives share: their operators, and the threads that take part.
#pragma once

#include <cooperative_groups.h>

namespace cub {

#define CUPORT_CUB_OPERATOR(name, result)                                                          \
  struct name {                                                                                    \
    template <class T> __host__ __device__ T operator()(const T& a, const T& b) const {            \
      return result;                                                                               \
    }                                                                                              \
  };
// clang-format off
CUPORT_CUB_OPERATOR(Sum, a + b)
CUPORT_CUB_OPERATOR(Min, b < a ? b : a)
CUPORT_CUB_OPERATOR(Max, a < b ? b : a)
// clang-format on
#undef CUPORT_CUB_OPERATOR

} // namespace cub

namespace __cuport {

// A group of kSize neighbouring lanes of which only the first `present` exist. Unless the size is a
// power of two, it is the first such group of its warp.
template <int kSize> struct Lanes {
  static constexpr int kWidth = (kSize & (kSize - 1)) == 0 ? kSize : 32;

  static __device__ int rank() { return __cuport_lane() % kWidth; }
  static __device__ unsigned mask(int present = kSize) {
    return 0xFFFFFFFF >> (32 - present) << (kWidth == 32 ? 0 : __cuport_lane() & -kWidth);
  }

  // The first lane gets the reduction of the first `valid` values, in their order.
  template <class T, class Operator>
  static __device__ T reduce(unsigned lanes, T value, Operator combine, int valid) {
#pragma unroll
    for (int gap = 1; gap < kSize; gap *= 2) {
      const T later = shuffle_down(lanes, value, gap, kWidth);
      if (rank() + gap < valid) value = combine(value, later);
    }
    return value;
  }

  template <class T, class Operator>
  static __device__ T scan(unsigned lanes, T value, Operator combine) {
#pragma unroll
    for (int gap = 1; gap < kSize; gap *= 2) {
      const T earlier = shuffle_up(lanes, value, gap, kWidth);
      if (rank() >= gap) value = combine(earlier, value);
    }
    return value;
  }
};

// A block, with room for one value from each of its warps.
template <class T, int kThreads> struct Warps {
  static constexpr int kCount = (kThreads + 31) / 32;

  // Bytes, so that it may be __shared__, or part of a union, whatever constructors T has.
  struct Storage {
    alignas(T) unsigned char bytes[kCount * sizeof(T)];
    __device__ T& of_warp(int warp) { return ((T*)bytes)[warp]; }
  };

  static __device__ Storage& own_storage() {
    __shared__ Storage storage;
    return storage;
  }
  static __device__ int rank() { return cooperative_groups::thread_block::thread_rank(); }
  static __device__ int warp() { return rank() / 32; }
  static __device__ int present() {
    return kThreads % 32 == 0 ? 32 : min(32, kThreads - 32 * warp());
  }
  static __device__ unsigned mask() { return Lanes<32>::mask(present()); }
};

} // namespace __cuport
