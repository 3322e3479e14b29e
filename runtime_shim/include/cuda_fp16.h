// IEEE 754 half precision, single and in pairs, for host and device. C sees the raw types only.
#ifndef __CUDA_FP16_H__
#define __CUDA_FP16_H__

#include <host_defines.h>

typedef struct __half_raw {
  unsigned short x;
} __half_raw;

typedef struct __align__(4) __half2_raw {
  unsigned short x, y;
} __half2_raw;

#ifdef __cplusplus
extern "C++" {

#define CUPORT_NAME half
#define CUPORT_REAL __half
#define CUPORT_OTHER_REAL __nv_bfloat16
#define CUPORT_FRACTION_BITS 10
#define CUPORT_PTX_TYPE "f16"
#ifndef __CUDA_NO_HALF_CONVERSIONS__
#define CUPORT_CONVERSIONS
#endif
#ifndef __CUDA_NO_HALF_OPERATORS__
#define CUPORT_OPERATORS
#endif
#ifndef __CUDA_NO_HALF2_OPERATORS__
#define CUPORT_PAIR_OPERATORS
#endif
#include <cuport/narrow/format.inc>

typedef __half __nv_half;
typedef __half2 __nv_half2;
typedef __half nv_half;
typedef __half2 nv_half2;
#ifndef CUDA_NO_HALF
typedef __half half;
typedef __half2 half2;
#endif

#define CUDART_INF_FP16 __ushort_as_half(0x7C00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7FFF)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7BFF)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_ONE_FP16 __ushort_as_half(0x3C00)

} // extern "C++"
#endif

#endif
