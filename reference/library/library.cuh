// Bodies for the device functions that cuport's headers only declare, written from what CUDA says
// they do. The reference includes this file after the prelude, in its own pass over device code.
//
// The code here is compiled as the program's is, so its casts saturate and its shifts clamp.
#pragma once

#include "abi.h"

#define CUPORT_BODY __device__ inline

// The compiler replaces each call by the function's hidden parameter.
extern "C" __device__ cuport_abi::Thread* cuport_reference_self();

#include "integers.cuh"
#include "math.cuh"
#include "memory.cuh"
#include "packed.cuh"
#include "rounding.cuh"
#include "runtime.cuh"
#include "textures.cuh"
#include "threads.cuh"

#undef CUPORT_UPDATE
#undef CUPORT_BODY
