// __reduce_add_sync and its kin, and the shuffles that stand for PTX's redux where a device lacks
// it.
#pragma once

#include <cuport/device/integer.h>
#include <cuport/device/min_max.h>
#include <cuport/device/warp.h>

// `combined` is an expression of `total` and `other`.
#define CUPORT_WARP_REDUCTION(operation, T, ptx, combined)                                         \
  __device__ inline T __cuport_reduce_##operation(unsigned mask, T value) {                        \
    T total = value;                                                                               \
    if (mask == 0xFFFFFFFF) {                                                                      \
      for (int gap = 16; gap > 0; gap /= 2) {                                                      \
        const T other = __shfl_xor_sync(mask, total, gap);                                         \
        total = combined;                                                                          \
      }                                                                                            \
    } else {                                                                                       \
      for (unsigned rest = mask; rest != 0; rest &= rest - 1) {                                    \
        const T other = __shfl_sync(mask, value, __ffs(rest) - 1);                                 \
        total = rest == mask ? other : combined;                                                   \
      }                                                                                            \
    }                                                                                              \
    return total;                                                                                  \
  }                                                                                                \
  __device__ inline T __reduce_##operation##_sync(unsigned mask, T value) {                        \
    asm volatile("redux.sync." #operation "." #ptx " %0, %0, %1;" : "+r"(value) : "r"(mask));      \
    return value;                                                                                  \
  }

// clang-format off
CUPORT_WARP_REDUCTION(add, int, s32, (int)((unsigned)total + other))
CUPORT_WARP_REDUCTION(add, unsigned, u32, total + other)
CUPORT_WARP_REDUCTION(min, int, s32, min(total, other))
CUPORT_WARP_REDUCTION(min, unsigned, u32, min(total, other))
CUPORT_WARP_REDUCTION(max, int, s32, max(total, other))
CUPORT_WARP_REDUCTION(max, unsigned, u32, max(total, other))
CUPORT_WARP_REDUCTION(and, unsigned, b32, total & other)
CUPORT_WARP_REDUCTION(or, unsigned, b32, total | other)
CUPORT_WARP_REDUCTION(xor, unsigned, b32, total ^ other)
// clang-format on

#undef CUPORT_WARP_REDUCTION
