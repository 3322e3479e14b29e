// The coordinates of a thread and the shape of its launch.
#pragma once

#include <cuport/device/builtin.h>
#include <vector_types.h>

extern CUPORT_INTRINSIC("thread_index") const uint3 threadIdx;
extern CUPORT_INTRINSIC("block_index") const uint3 blockIdx;
extern CUPORT_INTRINSIC("block_size") const dim3 blockDim;
extern CUPORT_INTRINSIC("grid_size") const dim3 gridDim;
#ifndef CUPORT_OWN_WARP_SIZE
constexpr int warpSize = 32;
#else
extern const int warpSize;
#endif

// The thread's place in its warp, from 0 to 31.
CUPORT_INTRINSIC("lane") unsigned __cuport_lane();
