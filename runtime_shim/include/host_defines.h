// CUDA's declaration specifiers. Outside CUDA sources they vanish, so that C and C++ files can
// share headers with kernels.
#ifndef __HOST_DEFINES_H__
#define __HOST_DEFINES_H__

#ifdef __CUDA__
#ifndef __CUDACC__
#define __CUDACC__ 1
#endif
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
// Clang ignores its own `managed` attribute in CUDA.
#define __managed__ __attribute__((device, annotate("cuport:managed")))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __cluster_dims__(...)                                                                      \
  __attribute__((annotate("cuport:unsupported:blocks cannot form clusters; share through global "  \
                          "memory")))
// __noinline__ is a keyword of Clang's.
#else
#ifndef __host__
#define __host__
#endif
#ifndef __device__
#define __device__
#endif
#ifndef __global__
#define __global__
#endif
#define __shared__ __attribute__((unused))
#define __constant__
#define __managed__
#define __launch_bounds__(...)
#define __cluster_dims__(...)
#endif

#ifndef __forceinline__
#define __forceinline__ __inline__ __attribute__((always_inline))
#endif
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)

// Hints that change no result.
#define __grid_constant__
#define __maxnreg__(count)
#define __inline_hint__
#define __nv_pure__
#define __no_return__
#define __device_builtin__
#define __cudart_builtin__

#define CUDARTAPI
#define CUDART_CB

#endif
