// What nvcc gives every CUDA source without being asked. cuport-cc includes this file first, for
// Clang and for the host compiler.
#pragma once
// It is included by its path, and would pass for a file of the user's, which does not see __CUDA__.
#pragma GCC system_header

#include <cuport/host/dialect.h>
#include <host_defines.h>

// To the host compiler, the declarations below only repeat the C library's.
#ifndef __CUDA__
#include <math.h>
#endif

// These overload the C library's names for the device. They come before the C++ library's headers,
// whose using-declarations then carry them into namespace std.
#include <cuport/device/c_library.h>
#include <cuport/device/heap.h>
#include <cuport/device/math.h>
#include <cuport/device/printf.h>

#include <assert.h>
#include <cstring>
#include <ctime>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <new>
#include <stdio.h>
#include <stdlib.h>
#include <type_traits>
#include <utility>

#include <cuda_runtime.h>
#include <vector_functions.h>

#include <cuport/device/atomic.h>
#include <cuport/device/atomic_ordered.h>
#include <cuport/device/cluster.h>
#include <cuport/device/conversion.h>
#include <cuport/device/float_intrinsics.h>
#include <cuport/device/int128.h>
#include <cuport/device/integer.h>
#include <cuport/device/launch.h>
#include <cuport/device/memory.h>
#include <cuport/device/min_max.h>
#include <cuport/device/simd.h>
#include <cuport/device/surface.h>
#include <cuport/device/texture.h>
#include <cuport/device/thread_index.h>
#include <cuport/device/warp.h>
#include <cuport/device/warp_reduce.h>
#include <cuport/host_math.h>

// Libraries ask these to learn which lambdas nvcc has replaced on the host. Here none is replaced.
#define __nv_is_extended_device_lambda_closure_type(...) false
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) false
#define __nv_is_extended_host_device_lambda_closure_type(...) false

#ifndef __CUDA__
#include <cuport/host/stubs.h>
#endif
