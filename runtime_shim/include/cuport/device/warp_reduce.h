// __reduce_add_sync and its kin, on top of shuffles.
#pragma once

#include <cuport/device/integer.h>
#include <cuport/device/min_max.h>
#include <cuport/device/warp.h>

// `combined` is an expression of `total` and `other`.
#define CUPORT_WARP_REDUCTION(operation, T, combined)                                              \
  __device__ inline T __reduce_##operation##_sync(unsigned mask, T value) {                        \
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
  }

// clang-format off
CUPORT_WARP_REDUCTION(add, int, (int)((unsigned)total + other))
CUPORT_WARP_REDUCTION(add, unsigned, total + other)
CUPORT_WARP_REDUCTION(min, int, min(total, other))
CUPORT_WARP_REDUCTION(min, unsigned, min(total, other))
CUPORT_WARP_REDUCTION(max, int, max(total, other))
CUPORT_WARP_REDUCTION(max, unsigned, max(total, other))
CUPORT_WARP_REDUCTION(and, unsigned, total & other)
CUPORT_WARP_REDUCTION(or, unsigned, total | other)
CUPORT_WARP_REDUCTION(xor, unsigned, total ^ other)
// clang-format on

#undef CUPORT_WARP_REDUCTION
