// Gives CUDA's names their meaning in HIP, as a careful porter would: a warp is still 32 lanes, and
// no operation checks its mask. hip_device.h is HIP's own header for device code.
#pragma once

#define dim3 hip_dim3 // HIP's is for the device alone here.
#include <hip_device.h>
#undef dim3

// The host's functions are read, and not compiled.
struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
};
extern "C" int __hipPushCallConfiguration(dim3, dim3, size_t = 0, void* = nullptr);

// HIP's textures need images, which the emulator lacks. Such kernels are never launched this way.
using cudaTextureObject_t = unsigned long long;
template <class T> __device__ T tex2D(cudaTextureObject_t, float, float) { __builtin_trap(); }

#define __shfl_sync(mask, value, lane) __shfl(value, lane, 32)
#define __shfl_up_sync(mask, value, delta) __shfl_up(value, delta, 32)
#define __shfl_down_sync(mask, value, delta) __shfl_down(value, delta, 32)
#define __shfl_xor_sync(mask, value, flip) __shfl_xor(value, flip, 32)

__device__ inline unsigned of_own_warp(unsigned long long lanes) {
  return warpSize == 32 ? lanes : lanes >> (__lane_id() & 32);
}
#define __ballot_sync(mask, vote) of_own_warp(__ballot(vote))
#define __match_any_sync(mask, value) of_own_warp(__match_any(value))

// That header lacks this format, so it gets the compiler's own type and arithmetic.
struct __nv_bfloat16 {
  __bf16 value;
};
__device__ inline float __bfloat162float(__nv_bfloat16 a) { return a.value; }
__device__ inline __nv_bfloat16 __float2bfloat16(float a) { return {static_cast<__bf16>(a)}; }
__device__ inline __nv_bfloat16 __hfma(__nv_bfloat16 a, __nv_bfloat16 b, __nv_bfloat16 c) {
  return __float2bfloat16(__builtin_fmaf(a.value, b.value, c.value));
}
