#ifndef __NV_CL_C_VERSION
#pragma clang fp contract(fast)
#endif

ushort float_to_half(float value);
float half_to_float(ushort bits);
uint4 texture_2d(ulong handle, float x, float y, uint expected);

typedef struct {
  ushort x;
} half_;

typedef struct {
  float weights[81];
} Filter_9;

typedef struct {
  float weights[9];
} Filter_3;

typedef struct {
  float weights[25];
} Filter_5;

enum { Texel_float_kType = 22 };

static int clamped(int index, int count) {
  return min(max(index, 0), count - 1);
}

static half_ make_half(float value) {
  half_ self;
  self.x = float_to_half(value);
  return self;
}

// Each thread loads all of its neighbourhood from global memory.
__kernel void convolve_global_half_9(int width, int height, Filter_9 filter,
    __global const half_* in, __global half_* out) {
  const int x = (uint)get_group_id(0) * (uint)get_local_size(0) + (uint)get_local_id(0);
  const int y = (uint)get_group_id(1) * (uint)get_local_size(1) + (uint)get_local_id(1);
  if (x >= width || y >= height) return;

  float sum = 0.0f;
  #pragma unroll
  for (int j = 0; j < 9; ++j) {
    __global const half_* row = in + clamped(y + j - 9 / 2, height) * width;
    #pragma unroll
    for (int i = 0; i < 9; ++i) {
      sum += filter.weights[j * 9 + i] * half_to_float(row[clamped(x + i - 9 / 2, width)].x);
    }
  }
  out[y * width + x] = make_half(sum);
}

// Each thread loads all of its neighbourhood from global memory.
__kernel void convolve_global_float_9(int width, int height, Filter_9 filter,
    __global const float* in, __global float* out) {
  const int x = (uint)get_group_id(0) * (uint)get_local_size(0) + (uint)get_local_id(0);
  const int y = (uint)get_group_id(1) * (uint)get_local_size(1) + (uint)get_local_id(1);
  if (x >= width || y >= height) return;

  float sum = 0.0f;
  #pragma unroll
  for (int j = 0; j < 9; ++j) {
    __global const float* row = in + clamped(y + j - 9 / 2, height) * width;
    #pragma unroll
    for (int i = 0; i < 9; ++i) {
      sum += filter.weights[j * 9 + i] * row[clamped(x + i - 9 / 2, width)];
    }
  }
  out[y * width + x] = sum;
}

// Each thread loads all of its neighbourhood from global memory.
__kernel void convolve_global_half_3(int width, int height, Filter_3 filter,
    __global const half_* in, __global half_* out) {
  const int x = (uint)get_group_id(0) * (uint)get_local_size(0) + (uint)get_local_id(0);
  const int y = (uint)get_group_id(1) * (uint)get_local_size(1) + (uint)get_local_id(1);
  if (x >= width || y >= height) return;

  float sum = 0.0f;
  #pragma unroll
  for (int j = 0; j < 3; ++j) {
    __global const half_* row = in + clamped(y + j - 3 / 2, height) * width;
    #pragma unroll
    for (int i = 0; i < 3; ++i) {
      sum += filter.weights[j * 3 + i] * half_to_float(row[clamped(x + i - 3 / 2, width)].x);
    }
  }
  out[y * width + x] = make_half(sum);
}

// Each thread loads all of its neighbourhood from global memory.
__kernel void convolve_global_float_3(int width, int height, Filter_3 filter,
    __global const float* in, __global float* out) {
  const int x = (uint)get_group_id(0) * (uint)get_local_size(0) + (uint)get_local_id(0);
  const int y = (uint)get_group_id(1) * (uint)get_local_size(1) + (uint)get_local_id(1);
  if (x >= width || y >= height) return;

  float sum = 0.0f;
  #pragma unroll
  for (int j = 0; j < 3; ++j) {
    __global const float* row = in + clamped(y + j - 3 / 2, height) * width;
    #pragma unroll
    for (int i = 0; i < 3; ++i) {
      sum += filter.weights[j * 3 + i] * row[clamped(x + i - 3 / 2, width)];
    }
  }
  out[y * width + x] = sum;
}

// Each thread loads all of its neighbourhood from global memory.
__kernel void convolve_global_half_5(int width, int height, Filter_5 filter,
    __global const half_* in, __global half_* out) {
  const int x = (uint)get_group_id(0) * (uint)get_local_size(0) + (uint)get_local_id(0);
  const int y = (uint)get_group_id(1) * (uint)get_local_size(1) + (uint)get_local_id(1);
  if (x >= width || y >= height) return;

  float sum = 0.0f;
  #pragma unroll
  for (int j = 0; j < 5; ++j) {
    __global const half_* row = in + clamped(y + j - 5 / 2, height) * width;
    #pragma unroll
    for (int i = 0; i < 5; ++i) {
      sum += filter.weights[j * 5 + i] * half_to_float(row[clamped(x + i - 5 / 2, width)].x);
    }
  }
  out[y * width + x] = make_half(sum);
}

// Each thread loads all of its neighbourhood from global memory.
__kernel void convolve_global_float_5(int width, int height, Filter_5 filter,
    __global const float* in, __global float* out) {
  const int x = (uint)get_group_id(0) * (uint)get_local_size(0) + (uint)get_local_id(0);
  const int y = (uint)get_group_id(1) * (uint)get_local_size(1) + (uint)get_local_id(1);
  if (x >= width || y >= height) return;

  float sum = 0.0f;
  #pragma unroll
  for (int j = 0; j < 5; ++j) {
    __global const float* row = in + clamped(y + j - 5 / 2, height) * width;
    #pragma unroll
    for (int i = 0; i < 5; ++i) {
      sum += filter.weights[j * 5 + i] * row[clamped(x + i - 5 / 2, width)];
    }
  }
  out[y * width + x] = sum;
}

// The block stages its pixels and their border in shared memory.
__kernel void convolve_shared_half_9(int width, int height, Filter_9 filter,
    __global const half_* in, __global half_* out, __local float* tile) {
  const int tile_width = (uint)get_local_size(0) + 9 - 1;
  const int tile_height = (uint)get_local_size(1) + 9 - 1;
  const int left = (uint)get_group_id(0) * (uint)get_local_size(0);
  const int top = (uint)get_group_id(1) * (uint)get_local_size(1);
  for (int j = get_local_id(1); j < tile_height; j += (uint)get_local_size(1)) {
    __global const half_* row = in + clamped(top + j - 9 / 2, height) * width;
    for (int i = get_local_id(0); i < tile_width; i += (uint)get_local_size(0)) {
      tile[j * tile_width + i] = half_to_float(row[clamped(left + i - 9 / 2, width)].x);
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

  const int x = get_local_id(0);
  const int y = get_local_id(1);
  if (left + x >= width || top + y >= height) return;
  float sum = 0.0f;
  #pragma unroll
  for (int j = 0; j < 9; ++j) {
    #pragma unroll
    for (int i = 0; i < 9; ++i) {
      sum += filter.weights[j * 9 + i] * tile[(y + j) * tile_width + x + i];
    }
  }
  out[(top + y) * width + left + x] = make_half(sum);
}

// The block stages its pixels and their border in shared memory.
__kernel void convolve_shared_float_9(int width, int height, Filter_9 filter,
    __global const float* in, __global float* out, __local float* tile) {
  const int tile_width = (uint)get_local_size(0) + 9 - 1;
  const int tile_height = (uint)get_local_size(1) + 9 - 1;
  const int left = (uint)get_group_id(0) * (uint)get_local_size(0);
  const int top = (uint)get_group_id(1) * (uint)get_local_size(1);
  for (int j = get_local_id(1); j < tile_height; j += (uint)get_local_size(1)) {
    __global const float* row = in + clamped(top + j - 9 / 2, height) * width;
    for (int i = get_local_id(0); i < tile_width; i += (uint)get_local_size(0)) {
      tile[j * tile_width + i] = row[clamped(left + i - 9 / 2, width)];
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

  const int x = get_local_id(0);
  const int y = get_local_id(1);
  if (left + x >= width || top + y >= height) return;
  float sum = 0.0f;
  #pragma unroll
  for (int j = 0; j < 9; ++j) {
    #pragma unroll
    for (int i = 0; i < 9; ++i) {
      sum += filter.weights[j * 9 + i] * tile[(y + j) * tile_width + x + i];
    }
  }
  out[(top + y) * width + left + x] = sum;
}

// The block stages its pixels and their border in shared memory.
__kernel void convolve_shared_half_3(int width, int height, Filter_3 filter,
    __global const half_* in, __global half_* out, __local float* tile) {
  const int tile_width = (uint)get_local_size(0) + 3 - 1;
  const int tile_height = (uint)get_local_size(1) + 3 - 1;
  const int left = (uint)get_group_id(0) * (uint)get_local_size(0);
  const int top = (uint)get_group_id(1) * (uint)get_local_size(1);
  for (int j = get_local_id(1); j < tile_height; j += (uint)get_local_size(1)) {
    __global const half_* row = in + clamped(top + j - 3 / 2, height) * width;
    for (int i = get_local_id(0); i < tile_width; i += (uint)get_local_size(0)) {
      tile[j * tile_width + i] = half_to_float(row[clamped(left + i - 3 / 2, width)].x);
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

  const int x = get_local_id(0);
  const int y = get_local_id(1);
  if (left + x >= width || top + y >= height) return;
  float sum = 0.0f;
  #pragma unroll
  for (int j = 0; j < 3; ++j) {
    #pragma unroll
    for (int i = 0; i < 3; ++i) {
      sum += filter.weights[j * 3 + i] * tile[(y + j) * tile_width + x + i];
    }
  }
  out[(top + y) * width + left + x] = make_half(sum);
}

// The block stages its pixels and their border in shared memory.
__kernel void convolve_shared_float_3(int width, int height, Filter_3 filter,
    __global const float* in, __global float* out, __local float* tile) {
  const int tile_width = (uint)get_local_size(0) + 3 - 1;
  const int tile_height = (uint)get_local_size(1) + 3 - 1;
  const int left = (uint)get_group_id(0) * (uint)get_local_size(0);
  const int top = (uint)get_group_id(1) * (uint)get_local_size(1);
  for (int j = get_local_id(1); j < tile_height; j += (uint)get_local_size(1)) {
    __global const float* row = in + clamped(top + j - 3 / 2, height) * width;
    for (int i = get_local_id(0); i < tile_width; i += (uint)get_local_size(0)) {
      tile[j * tile_width + i] = row[clamped(left + i - 3 / 2, width)];
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

  const int x = get_local_id(0);
  const int y = get_local_id(1);
  if (left + x >= width || top + y >= height) return;
  float sum = 0.0f;
  #pragma unroll
  for (int j = 0; j < 3; ++j) {
    #pragma unroll
    for (int i = 0; i < 3; ++i) {
      sum += filter.weights[j * 3 + i] * tile[(y + j) * tile_width + x + i];
    }
  }
  out[(top + y) * width + left + x] = sum;
}

// The block stages its pixels and their border in shared memory.
__kernel void convolve_shared_half_5(int width, int height, Filter_5 filter,
    __global const half_* in, __global half_* out, __local float* tile) {
  const int tile_width = (uint)get_local_size(0) + 5 - 1;
  const int tile_height = (uint)get_local_size(1) + 5 - 1;
  const int left = (uint)get_group_id(0) * (uint)get_local_size(0);
  const int top = (uint)get_group_id(1) * (uint)get_local_size(1);
  for (int j = get_local_id(1); j < tile_height; j += (uint)get_local_size(1)) {
    __global const half_* row = in + clamped(top + j - 5 / 2, height) * width;
    for (int i = get_local_id(0); i < tile_width; i += (uint)get_local_size(0)) {
      tile[j * tile_width + i] = half_to_float(row[clamped(left + i - 5 / 2, width)].x);
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

  const int x = get_local_id(0);
  const int y = get_local_id(1);
  if (left + x >= width || top + y >= height) return;
  float sum = 0.0f;
  #pragma unroll
  for (int j = 0; j < 5; ++j) {
    #pragma unroll
    for (int i = 0; i < 5; ++i) {
      sum += filter.weights[j * 5 + i] * tile[(y + j) * tile_width + x + i];
    }
  }
  out[(top + y) * width + left + x] = make_half(sum);
}

// The block stages its pixels and their border in shared memory.
__kernel void convolve_shared_float_5(int width, int height, Filter_5 filter,
    __global const float* in, __global float* out, __local float* tile) {
  const int tile_width = (uint)get_local_size(0) + 5 - 1;
  const int tile_height = (uint)get_local_size(1) + 5 - 1;
  const int left = (uint)get_group_id(0) * (uint)get_local_size(0);
  const int top = (uint)get_group_id(1) * (uint)get_local_size(1);
  for (int j = get_local_id(1); j < tile_height; j += (uint)get_local_size(1)) {
    __global const float* row = in + clamped(top + j - 5 / 2, height) * width;
    for (int i = get_local_id(0); i < tile_width; i += (uint)get_local_size(0)) {
      tile[j * tile_width + i] = row[clamped(left + i - 5 / 2, width)];
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

  const int x = get_local_id(0);
  const int y = get_local_id(1);
  if (left + x >= width || top + y >= height) return;
  float sum = 0.0f;
  #pragma unroll
  for (int j = 0; j < 5; ++j) {
    #pragma unroll
    for (int i = 0; i < 5; ++i) {
      sum += filter.weights[j * 5 + i] * tile[(y + j) * tile_width + x + i];
    }
  }
  out[(top + y) * width + left + x] = sum;
}

// The texture unit clamps, converts halves, and caches in two dimensions.
__kernel void convolve_texture_half_9(int width, int height, Filter_9 filter, ulong in,
    __global half_* out) {
  const int x = (uint)get_group_id(0) * (uint)get_local_size(0) + (uint)get_local_id(0);
  const int y = (uint)get_group_id(1) * (uint)get_local_size(1) + (uint)get_local_id(1);
  if (x >= width || y >= height) return;

  const float left = x - 9 / 2 + 0.5f;
  const float top = y - 9 / 2 + 0.5f;
  float sum = 0.0f;
  #pragma unroll
  for (int j = 0; j < 9; ++j) {
    #pragma unroll
    for (int i = 0; i < 9; ++i) {
      sum += filter.weights[j * 9 + i] * as_float(texture_2d(in, left + i, top + j,
          Texel_float_kType).x);
    }
  }
  out[y * width + x] = make_half(sum);
}

// The texture unit clamps, converts halves, and caches in two dimensions.
__kernel void convolve_texture_float_9(int width, int height, Filter_9 filter, ulong in,
    __global float* out) {
  const int x = (uint)get_group_id(0) * (uint)get_local_size(0) + (uint)get_local_id(0);
  const int y = (uint)get_group_id(1) * (uint)get_local_size(1) + (uint)get_local_id(1);
  if (x >= width || y >= height) return;

  const float left = x - 9 / 2 + 0.5f;
  const float top = y - 9 / 2 + 0.5f;
  float sum = 0.0f;
  #pragma unroll
  for (int j = 0; j < 9; ++j) {
    #pragma unroll
    for (int i = 0; i < 9; ++i) {
      sum += filter.weights[j * 9 + i] * as_float(texture_2d(in, left + i, top + j,
          Texel_float_kType).x);
    }
  }
  out[y * width + x] = sum;
}

// The texture unit clamps, converts halves, and caches in two dimensions.
__kernel void convolve_texture_half_3(int width, int height, Filter_3 filter, ulong in,
    __global half_* out) {
  const int x = (uint)get_group_id(0) * (uint)get_local_size(0) + (uint)get_local_id(0);
  const int y = (uint)get_group_id(1) * (uint)get_local_size(1) + (uint)get_local_id(1);
  if (x >= width || y >= height) return;

  const float left = x - 3 / 2 + 0.5f;
  const float top = y - 3 / 2 + 0.5f;
  float sum = 0.0f;
  #pragma unroll
  for (int j = 0; j < 3; ++j) {
    #pragma unroll
    for (int i = 0; i < 3; ++i) {
      sum += filter.weights[j * 3 + i] * as_float(texture_2d(in, left + i, top + j,
          Texel_float_kType).x);
    }
  }
  out[y * width + x] = make_half(sum);
}

// The texture unit clamps, converts halves, and caches in two dimensions.
__kernel void convolve_texture_float_3(int width, int height, Filter_3 filter, ulong in,
    __global float* out) {
  const int x = (uint)get_group_id(0) * (uint)get_local_size(0) + (uint)get_local_id(0);
  const int y = (uint)get_group_id(1) * (uint)get_local_size(1) + (uint)get_local_id(1);
  if (x >= width || y >= height) return;

  const float left = x - 3 / 2 + 0.5f;
  const float top = y - 3 / 2 + 0.5f;
  float sum = 0.0f;
  #pragma unroll
  for (int j = 0; j < 3; ++j) {
    #pragma unroll
    for (int i = 0; i < 3; ++i) {
      sum += filter.weights[j * 3 + i] * as_float(texture_2d(in, left + i, top + j,
          Texel_float_kType).x);
    }
  }
  out[y * width + x] = sum;
}

// The texture unit clamps, converts halves, and caches in two dimensions.
__kernel void convolve_texture_half_5(int width, int height, Filter_5 filter, ulong in,
    __global half_* out) {
  const int x = (uint)get_group_id(0) * (uint)get_local_size(0) + (uint)get_local_id(0);
  const int y = (uint)get_group_id(1) * (uint)get_local_size(1) + (uint)get_local_id(1);
  if (x >= width || y >= height) return;

  const float left = x - 5 / 2 + 0.5f;
  const float top = y - 5 / 2 + 0.5f;
  float sum = 0.0f;
  #pragma unroll
  for (int j = 0; j < 5; ++j) {
    #pragma unroll
    for (int i = 0; i < 5; ++i) {
      sum += filter.weights[j * 5 + i] * as_float(texture_2d(in, left + i, top + j,
          Texel_float_kType).x);
    }
  }
  out[y * width + x] = make_half(sum);
}

// The texture unit clamps, converts halves, and caches in two dimensions.
__kernel void convolve_texture_float_5(int width, int height, Filter_5 filter, ulong in,
    __global float* out) {
  const int x = (uint)get_group_id(0) * (uint)get_local_size(0) + (uint)get_local_id(0);
  const int y = (uint)get_group_id(1) * (uint)get_local_size(1) + (uint)get_local_id(1);
  if (x >= width || y >= height) return;

  const float left = x - 5 / 2 + 0.5f;
  const float top = y - 5 / 2 + 0.5f;
  float sum = 0.0f;
  #pragma unroll
  for (int j = 0; j < 5; ++j) {
    #pragma unroll
    for (int i = 0; i < 5; ++i) {
      sum += filter.weights[j * 5 + i] * as_float(texture_2d(in, left + i, top + j,
          Texel_float_kType).x);
    }
  }
  out[y * width + x] = sum;
}

// These fail to compile if a struct is not laid out as in CUDA.
typedef char half_has_cuda_size[sizeof(half_) == 2 ? 1 : -1];
typedef char Filter_9_has_cuda_size[sizeof(Filter_9) == 324 ? 1 : -1];
typedef char Filter_3_has_cuda_size[sizeof(Filter_3) == 36 ? 1 : -1];
typedef char Filter_5_has_cuda_size[sizeof(Filter_5) == 100 ? 1 : -1];

// Support code: what CUDA has and OpenCL lacks, and remedies for the faults of drivers.

// AMD's GPUs compute in half precision, singly and in pairs.
#ifdef __AMDGCN__
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define half_bits(value) as_ushort((half)(value))
// The zero costs nothing, but is known only late. Until then the word stays whole, so the compiler
// sees that cuda_fp16.h takes it apart only to put it together again.
#define half_pair_bits(pair) (as_uint(pair) + __builtin_amdgcn_wavefrontsize() % 2)
#endif

ushort float_to_half(float value) {
  ushort bits = 0x7FFF;
#ifdef CUPORT_NVIDIA
  __asm__("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
#elif defined(half_bits)
  // The compiler would round a product by adding zero to it, and so lose the sign of -0.
  if (!__builtin_constant_p(value)) __asm__("" : "+v"(value));
  if (!isnan(value)) bits = half_bits(value);
#else
  if (!isnan(value)) vstore_half_rte(value, 0, (half*)&bits);
#endif
  return bits;
}

float half_to_float(ushort bits) {
#ifdef CUPORT_NVIDIA
  float value;
  __asm__("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
  return value;
#elif defined(half_bits)
  return as_half(bits);
#else
  return vload_half(0, (const half*)&bits);
#endif
}

int4 ldg_int4_global(__global const int4* address) {
#ifdef CUPORT_NVIDIA
  int x, y, z, w;
  __asm__("ld.global.nc.v4.s32 {%0, %1, %2, %3}, [%4];"
          : "=r"(x), "=r"(y), "=r"(z), "=r"(w)
          : "l"(address));
  return (int4)(x, y, z, w);
#else
  return *address;
#endif
}

typedef struct {
  ulong texels;
  int4 size;
  uint row_pitch, type, texel_bytes, address_modes;
  bool filtered, normalized;
  ulong handle;
} Texture;

Texture texture_at(ulong handle) {
  const uint4 first = as_uint4(ldg_int4_global((__global const int4*)handle));
  const uint4 second = as_uint4(ldg_int4_global((__global const int4*)handle + 1));
  Texture t;
  t.texels = upsample(first.y, first.x);
  t.size = (int4)(first.z, second.x, second.y, 0);
  t.row_pitch = second.z;
  t.type = first.w & 0xFF;
  t.texel_bytes = first.w >> 8 & 0xFF;
  t.filtered = first.w >> 16 & 1;
  t.normalized = first.w >> 17 & 1;
  t.address_modes = first.w >> 24;
  t.handle = handle;
  return t;
}

enum { ADDRESS_WRAP, ADDRESS_CLAMP, ADDRESS_MIRROR, ADDRESS_BORDER };

// The kinds of channel. A texel's type has its kind in the low four bits, and its count above them.
enum {
  SIGNED_8, SIGNED_16, SIGNED_32, UNSIGNED_8, UNSIGNED_16, UNSIGNED_32, FLOAT_32, FLOAT_16,
  SIGNED_FRACTION_8, SIGNED_FRACTION_16, UNSIGNED_FRACTION_8, UNSIGNED_FRACTION_16
};

// Only floats are filtered.
#define IS_FILTERED(t, expected) ((expected & 15) == FLOAT_32 && t.filtered)

uint texel_channel(ulong texel, uint kind, int c) {
  switch (kind) {
  case SIGNED_8: return ((__global const char*)texel)[c];
  case SIGNED_16: return ((__global const short*)texel)[c];
  case UNSIGNED_8: return ((__global const uchar*)texel)[c];
  case UNSIGNED_16: return ((__global const ushort*)texel)[c];
  case FLOAT_16: return as_uint(vload_half(c, (__global const half*)texel));
  case SIGNED_FRACTION_8: return as_uint(max(((__global const char*)texel)[c] / 127.0f, -1.0f));
  case SIGNED_FRACTION_16:
    return as_uint(max(((__global const short*)texel)[c] / 32767.0f, -1.0f));
  case UNSIGNED_FRACTION_8: return as_uint(((__global const uchar*)texel)[c] / 255.0f);
  case UNSIGNED_FRACTION_16: return as_uint(((__global const ushort*)texel)[c] / 65535.0f);
  default: return ((__global const uint*)texel)[c];
  }
}

uint4 texel_of_any_type(ulong texel, uint type) {
  uint4 channels = 0;
#pragma unroll 1
  for (int c = 0; c < (int)(type >> 4); ++c)
    channels = select(channels, (uint4)texel_channel(texel, type & 15, c), (int4)(0, 1, 2, 3) == c);
  return channels;
}

// One load for all channels. LLVM's back end for NVIDIA crashes on widening a pair of bytes, so a
// pair is loaded as one number, of type Pair.
#define TEXEL_OF(T, Pair, texel, count)                                                            \
  (count == 1   ? (uint4)(*(__global const T*)texel)                                               \
   : count == 2 ? (uint4)((T)*(__global const Pair*)texel,                                         \
                          (T)(*(__global const Pair*)texel >> 8 * sizeof(T)), 0, 0)                \
                : convert_uint4(*(__global const T##4 *)texel))

// The position lies inside the texture.
__attribute__((always_inline)) uint4 texel_at(Texture t, int x, int y, int z, uint expected) {
  const ulong row = t.texels + (ulong)(uint)(z * t.size.y + y) * t.row_pitch;
  const ulong texel = row + (ulong)(uint)x * t.texel_bytes;
  if (t.type != expected) return texel_of_any_type(texel, t.type);
  switch (expected & 15) {
  case SIGNED_8: return TEXEL_OF(char, ushort, texel, expected >> 4);
  case SIGNED_16: return TEXEL_OF(short, uint, texel, expected >> 4);
  case UNSIGNED_8: return TEXEL_OF(uchar, ushort, texel, expected >> 4);
  case UNSIGNED_16: return TEXEL_OF(ushort, uint, texel, expected >> 4);
  default: return TEXEL_OF(uint, ulong, texel, expected >> 4);
  }
}

// A negative index stands for the border. The first test only helps the compiler.
__attribute__((always_inline)) uint4 texel_or_border(Texture t, int x, int y, int z,
                                                     uint expected) {
  if (t.address_modes != ADDRESS_CLAMP * 5 && (x | y | z) < 0)
    return ((__global const uint4*)t.handle)[2];
  return texel_at(t, x, y, z, expected);
}

// NaN gives zero, and numbers beyond 2^30 give something at least as far out. The drivers for CPUs
// have a slow convert_int_sat_rtn.
int floor_to_int(float x) {
  int whole;
#ifdef CUPORT_NVIDIA
  __asm__("cvt.rmi.s32.f32 %0, %1;" : "=r"(whole) : "f"(x));
#else
  x = x > 0x1p30f ? 0x1p30f : x < -0x1p30f ? -0x1p30f : x == x ? x : 0;
  whole = (int)x - (x < (int)x);
#endif
  return whole;
}

// A coordinate in 512ths of a texel, rounded down. NaN counts as zero.
int texture_position(float x, int size, uint mode, bool normalized) {
  if (!normalized) return clamp(floor_to_int(x * 512), -(1 << 30), 1 << 30);
  // The hardware keeps 21 bits of a normalised coordinate, which is too few for wide textures.
  const int bits = size <= 8192 ? 21 : 25;
  const bool repeats = mode == ADDRESS_WRAP || mode == ADDRESS_MIRROR;
  int fixed = floor_to_int((repeats ? x - 2 * trunc(x * 0.5f) : x) * (1 << bits));
  if (repeats) fixed &= ((mode == ADDRESS_WRAP ? 1 : 2) << bits) - 1;
  return (long)clamp(fixed, -(2 << bits), 2 << bits) * size >> (bits - 9);
}

// Brings an index that texture_position led to inside the texture, or gives -1 for the border.
int texture_index(int i, int size, uint mode) {
  if (mode == ADDRESS_CLAMP) return max(min(i, size - 1), 0);
  if ((uint)i < (uint)size) return i;
  if (mode == ADDRESS_BORDER) return -1;
  if (mode == ADDRESS_WRAP) return i < 0 ? size - 1 : 0;
  return i < 0 ? 0 : max(2 * size - 1 - i, 0);
}

int texture_nearest(Texture t, int axis, int size, float x) {
  const uint mode = t.address_modes >> 2 * axis & 3;
  const int i = t.normalized ? texture_position(x, size, mode, true) >> 9 : floor_to_int(x);
  return texture_index(i, size, mode);
}

// The indices on both sides of a coordinate, and the weight of the second in 256ths.
int3 texture_neighbours(Texture t, int axis, int size, float x) {
  const uint mode = t.address_modes >> 2 * axis & 3;
  const int fixed = (texture_position(x, size, mode, t.normalized) - 255) >> 1;
  const int first = texture_index(fixed >> 8, size, mode);
  const int second = texture_index((fixed >> 8) + 1, size, mode);
  return (int3)(first, second, mode == ADDRESS_CLAMP && first == second ? 0 : fixed & 255);
}

// A power of two: the value of the leading bit of a half of this size, or of the least normal one.
float4 half_exponent(float4 x) {
  return as_float4(clamp(as_uint4(x) & 0x7F800000, 113u << 23, 142u << 23));
}

// The hardware gives 16 bits of what is narrower than a float. Halves round away from zero.
uint4 filter_result(float4 sum, uint kind) {
  if (kind == FLOAT_16) {
    const float4 step = half_exponent(sum) * 0x1p-10f;
    sum = round(sum / step) * step;
  } else if (kind > FLOAT_16) {
    const int4 whole = convert_int4(sum * 256);
    const int4 wide = kind == SIGNED_FRACTION_8
                          ? whole + (((whole >> 4) + (whole >> 12) + 4) >> 3)
                          : (whole * (kind == UNSIGNED_FRACTION_8 ? 257 : 1) + 128) >> 8;
    sum = convert_float4(max(wide, -32767)) / (kind < UNSIGNED_FRACTION_8 ? 32767.0f : 65535.0f);
  }
  return as_uint4(sum);
}

// A texel of no weight counts for nothing, even if it is infinite. Fractions are filtered as the
// integers that they are stored as.
__attribute__((always_inline)) float4 filter_input(Texture t, int x, int y, int z, int weight,
                                                   uint expected) {
  const uint kind = t.type & 15;
  if (kind > FLOAT_16)
    t.type -= kind < UNSIGNED_FRACTION_8 ? SIGNED_FRACTION_8 : UNSIGNED_FRACTION_8 - UNSIGNED_8;
  const uint4 bits = texel_or_border(t, x, y, z, expected);
  float4 texel = as_float4(bits);
  if (kind > FLOAT_16) {
    const float one = kind == SIGNED_FRACTION_8     ? 127
                      : kind == SIGNED_FRACTION_16  ? 32767
                      : kind == UNSIGNED_FRACTION_8 ? 255
                                                    : 65535;
    texel = (x | y | z) < 0 ? rint(texel * one) : convert_float4(as_int4(bits));
  }
  return weight == 0 ? (float4)0 : texel;
}

// Shares a slice's weight among four texels in whole 256ths, rounding as the hardware does. Of
// halves it keeps 14 binary places below the leading bit of the largest.
__attribute__((always_inline)) float4 add_filtered_slice(float4 sum, Texture t, int3 x, int3 y,
                                                         int z, int weight, uint expected) {
  const int right = (weight * x.z + 128) >> 8, left = weight - right;
  const int top_left = (left * (256 - y.z) + 128) >> 8, bottom_right = (right * y.z + 128) >> 8;
  const int4 shares = (int4)(top_left, right - bottom_right, left - top_left, bottom_right);
  float4 a = filter_input(t, x.x, y.x, z, shares.x, expected);
  float4 b = filter_input(t, x.y, y.x, z, shares.y, expected);
  float4 c = filter_input(t, x.x, y.y, z, shares.z, expected);
  float4 d = filter_input(t, x.y, y.y, z, shares.w, expected);
  if ((t.type & 15) == FLOAT_16) {
    const float4 step = half_exponent(maxmag(maxmag(a, b), maxmag(c, d))) * 0x1p-14f;
    a = trunc(a / step) * step;
    b = trunc(b / step) * step;
    c = trunc(c / step) * step;
    d = trunc(d / step) * step;
  }
  const float4 parts = convert_float4(shares) * (1.0f / 256);
  return fma(d, parts.w, fma(c, parts.z, fma(b, parts.y, fma(a, parts.x, sum))));
}

__attribute__((always_inline)) uint4 sample_slice(Texture t, float x, float y, int z,
                                                  uint expected) {
  if (!IS_FILTERED(t, expected)) {
    return texel_or_border(t, texture_nearest(t, 0, t.size.x, x),
                           texture_nearest(t, 1, t.size.y, y), z, expected);
  }
  const int3 columns = texture_neighbours(t, 0, t.size.x, x);
  const int3 rows = texture_neighbours(t, 1, t.size.y, y);
  return filter_result(add_filtered_slice(0, t, columns, rows, z, 256, expected), t.type & 15);
}

__attribute__((always_inline)) uint4 texture_2d_layered(ulong handle, float x, float y, int layer,
                                                        uint expected) {
  const Texture t = texture_at(handle);
  return sample_slice(t, x, y, min((uint)layer, (uint)t.size.z - 1), expected);
}

__attribute__((noinline)) uint4 texture_2d_in_general(ulong handle, float x, float y,
                                                      uint expected) {
  return texture_2d_layered(handle, x, y, 0, expected);
}

// Most textures hold the expected type, count in texels, and clamp. Saying so in constants lets the
// compiler drop everything else.
__attribute__((always_inline)) uint4 texture_2d(ulong handle, float x, float y, uint expected) {
  Texture t = texture_at(handle);
  if (t.type != expected || t.normalized || (t.address_modes & 15) != ADDRESS_CLAMP * 5)
    return texture_2d_in_general(handle, x, y, expected);
  t.type = expected;
  t.normalized = false;
  t.address_modes = ADDRESS_CLAMP * 5;
  return sample_slice(t, x, y, 0, expected);
}
