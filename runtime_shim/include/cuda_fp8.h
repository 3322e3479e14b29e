// 8-bit floating point, E4M3 and E5M2, single and in twos and fours. These only store and convert.
#ifndef __CUDA_FP8_H__
#define __CUDA_FP8_H__

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <vector_functions.h>

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned __nv_fp8x4_storage_t;
typedef enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE } __nv_saturation_t;
typedef enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 } __nv_fp8_interpretation_t;

#ifdef __cplusplus
extern "C++" {

#include <cuport/narrow/eight_bits.h>

#define CUPORT_FP8 __host__ __device__ inline

// `exact` gives a number's value as a float or a double.
#define CUPORT_TO_FP8(name, One, Two, exact)                                                       \
  CUPORT_FP8 __nv_fp8x2_storage_t __nv_cvt_##name##2_to_fp8x2(Two x, __nv_saturation_t saturation, \
                                                              __nv_fp8_interpretation_t kind) {    \
    return __cuport::round_to_bytes(kind == __NV_E4M3 ? 3 : 2, saturation == __NV_SATFINITE,       \
                                    exact(One{x.x}), exact(One{x.y}));                             \
  }                                                                                                \
  CUPORT_FP8 __nv_fp8_storage_t __nv_cvt_##name##_to_fp8(One x, __nv_saturation_t saturation,      \
                                                         __nv_fp8_interpretation_t kind) {         \
    return __cuport::round_to_bytes(kind == __NV_E4M3 ? 3 : 2, saturation == __NV_SATFINITE,       \
                                    exact(x), exact(x));                                           \
  }
CUPORT_TO_FP8(double, double, double2, double)
CUPORT_TO_FP8(float, float, float2, float)
CUPORT_TO_FP8(halfraw, __half_raw, __half2_raw, __half2float)
CUPORT_TO_FP8(bfloat16raw, __nv_bfloat16_raw, __nv_bfloat162_raw, __bfloat162float)
#undef CUPORT_TO_FP8

CUPORT_FP8 __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t x,
                                              __nv_fp8_interpretation_t kind) {
  return __half_raw{__cuport::widen_byte(kind == __NV_E4M3 ? 3 : 2, x)};
}
CUPORT_FP8 __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t x,
                                                  __nv_fp8_interpretation_t kind) {
  return __half2_raw{__nv_cvt_fp8_to_halfraw(x, kind).x, __nv_cvt_fp8_to_halfraw(x >> 8, kind).x};
}

#undef CUPORT_FP8

namespace __cuport {

// Conversions to these types saturate.
template <__nv_fp8_interpretation_t kKind> struct Fp8 {
  __nv_fp8_storage_t __x;

  Fp8() = default;
  __host__ __device__ explicit Fp8(double value)
      : __x(__nv_cvt_double_to_fp8(value, __NV_SATFINITE, kKind)) {}
  __host__ __device__ explicit Fp8(float value)
      : __x(__nv_cvt_float_to_fp8(value, __NV_SATFINITE, kKind)) {}
  template <class Integer, class = decltype(Integer() % 1)>
  __host__ __device__ explicit Fp8(Integer value) : Fp8((float)value) {}
  __host__ __device__ explicit Fp8(__half value) : Fp8(__half2float(value)) {}
  __host__ __device__ explicit Fp8(__nv_bfloat16 value) : Fp8(__bfloat162float(value)) {}

  __host__ __device__ explicit operator __half() const {
    return __nv_cvt_fp8_to_halfraw(__x, kKind);
  }
  __host__ __device__ explicit operator float() const {
    return __half2float(__nv_cvt_fp8_to_halfraw(__x, kKind));
  }
  __host__ __device__ explicit operator double() const { return operator float(); }
  __host__ __device__ explicit operator __nv_bfloat16() const {
    return __float2bfloat16(operator float());
  }
  __host__ __device__ explicit operator bool() const { return (__x & kByteNan) != 0; }
  template <class Integer, class = decltype(Integer() % 1)>
  __host__ __device__ explicit operator Integer() const {
    return saturated<Integer>(operator float());
  }
};

template <__nv_fp8_interpretation_t kKind> struct Fp8x2 {
  __nv_fp8x2_storage_t __x;

  Fp8x2() = default;
  __host__ __device__ explicit Fp8x2(double2 pair)
      : __x(__nv_cvt_double2_to_fp8x2(pair, __NV_SATFINITE, kKind)) {}
  __host__ __device__ explicit Fp8x2(float2 pair)
      : __x(__nv_cvt_float2_to_fp8x2(pair, __NV_SATFINITE, kKind)) {}
  __host__ __device__ explicit Fp8x2(__half2 pair) : Fp8x2(__half22float2(pair)) {}
  __host__ __device__ explicit Fp8x2(__nv_bfloat162 pair) : Fp8x2(__bfloat1622float2(pair)) {}

  __host__ __device__ explicit operator __half2() const {
    return __nv_cvt_fp8x2_to_halfraw2(__x, kKind);
  }
  __host__ __device__ explicit operator float2() const {
    return __half22float2(__nv_cvt_fp8x2_to_halfraw2(__x, kKind));
  }
};

template <__nv_fp8_interpretation_t kKind> struct Fp8x4 {
  __nv_fp8x4_storage_t __x;

  Fp8x4() = default;
  __host__ __device__ explicit Fp8x4(double4 four)
      : __x(join(make_double2(four.x, four.y), make_double2(four.z, four.w))) {}
  __host__ __device__ explicit Fp8x4(float4 four)
      : __x(join(make_float2(four.x, four.y), make_float2(four.z, four.w))) {}
  __host__ __device__ explicit Fp8x4(__half2 low, __half2 high) : __x(join(low, high)) {}
  __host__ __device__ explicit Fp8x4(__nv_bfloat162 low, __nv_bfloat162 high)
      : __x(join(low, high)) {}

  __host__ __device__ explicit operator float4() const {
    const float2 low = __half22float2(__nv_cvt_fp8x2_to_halfraw2(__x, kKind));
    const float2 high = __half22float2(__nv_cvt_fp8x2_to_halfraw2(__x >> 16, kKind));
    return make_float4(low.x, low.y, high.x, high.y);
  }

private:
  template <class Pair> __host__ __device__ static unsigned join(Pair low, Pair high) {
    return (unsigned)Fp8x2<kKind>(high).__x << 16 | Fp8x2<kKind>(low).__x;
  }
};

} // namespace __cuport

#define CUPORT_FP8_TYPE(name, Base, kind)                                                          \
  struct name : __cuport::Base<kind> {                                                             \
    using Base::Base;                                                                              \
  };
CUPORT_FP8_TYPE(__nv_fp8_e4m3, Fp8, __NV_E4M3)
CUPORT_FP8_TYPE(__nv_fp8_e5m2, Fp8, __NV_E5M2)
CUPORT_FP8_TYPE(__nv_fp8x2_e4m3, Fp8x2, __NV_E4M3)
CUPORT_FP8_TYPE(__nv_fp8x2_e5m2, Fp8x2, __NV_E5M2)
CUPORT_FP8_TYPE(__nv_fp8x4_e4m3, Fp8x4, __NV_E4M3)
CUPORT_FP8_TYPE(__nv_fp8x4_e5m2, Fp8x4, __NV_E5M2)
#undef CUPORT_FP8_TYPE

} // extern "C++"
#endif

#endif
