// Textures in software, from global memory, with the addressing and filtering of CUDA's hardware.
//
// A handle is the address of a CuportTexture (cuport/texture/descriptor.h). Every read gives four
// channels of 32 bits. `expected` is the type of texel that the caller will most likely meet, and
// is a constant, so that the common case folds down to one load.

//@ Texture texture_at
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

//@ SIGNED_8 SIGNED_16 SIGNED_32 UNSIGNED_8 UNSIGNED_16 UNSIGNED_32 FLOAT_32 FLOAT_16 SIGNED_FRACTION_8 SIGNED_FRACTION_16 UNSIGNED_FRACTION_8 UNSIGNED_FRACTION_16
// The kinds of channel. A texel's type has its kind in the low four bits, and its count above them.
enum {
  SIGNED_8, SIGNED_16, SIGNED_32, UNSIGNED_8, UNSIGNED_16, UNSIGNED_32, FLOAT_32, FLOAT_16,
  SIGNED_FRACTION_8, SIGNED_FRACTION_16, UNSIGNED_FRACTION_8, UNSIGNED_FRACTION_16
};

//@ texel_channel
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

//@ texel_of_any_type
uint4 texel_of_any_type(ulong texel, uint type) {
  uint4 channels = 0;
#pragma unroll 1
  for (int c = 0; c < (int)(type >> 4); ++c)
    channels = select(channels, (uint4)texel_channel(texel, type & 15, c), (int4)(0, 1, 2, 3) == c);
  return channels;
}

//@ TEXEL_OF
// One load for all channels. LLVM's back end for NVIDIA crashes on widening a pair of bytes, so a
// pair is loaded as one number, of type Pair.
#define TEXEL_OF(T, Pair, texel, count)                                                            \
  (count == 1   ? (uint4)(*(__global const T*)texel)                                               \
   : count == 2 ? (uint4)((T)*(__global const Pair*)texel,                                         \
                          (T)(*(__global const Pair*)texel >> 8 * sizeof(T)), 0, 0)                \
                : convert_uint4(*(__global const T##4 *)texel))

//@ texel_at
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

//@ texture_fetch
__attribute__((always_inline)) uint4 texture_fetch(ulong handle, int x, uint expected) {
  const Texture t = texture_at(handle);
  if ((uint)x >= (uint)t.size.x) return 0;
  return texel_at(t, x, 0, 0, expected);
}

//@ texel_or_border
// A negative index stands for the border. The first test only helps the compiler.
__attribute__((always_inline)) uint4 texel_or_border(Texture t, int x, int y, int z,
                                                     uint expected) {
  if (t.address_modes != ADDRESS_CLAMP * 5 && (x | y | z) < 0)
    return ((__global const uint4*)t.handle)[2];
  return texel_at(t, x, y, z, expected);
}

//@ ADDRESS_WRAP ADDRESS_CLAMP ADDRESS_MIRROR ADDRESS_BORDER
enum { ADDRESS_WRAP, ADDRESS_CLAMP, ADDRESS_MIRROR, ADDRESS_BORDER };

//@ floor_to_int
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

//@ texture_position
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

//@ texture_index
// Brings an index that texture_position led to inside the texture, or gives -1 for the border.
int texture_index(int i, int size, uint mode) {
  if (mode == ADDRESS_CLAMP) return max(min(i, size - 1), 0);
  if ((uint)i < (uint)size) return i;
  if (mode == ADDRESS_BORDER) return -1;
  if (mode == ADDRESS_WRAP) return i < 0 ? size - 1 : 0;
  return i < 0 ? 0 : max(2 * size - 1 - i, 0);
}

//@ texture_nearest
int texture_nearest(Texture t, int axis, int size, float x) {
  const uint mode = t.address_modes >> 2 * axis & 3;
  const int i = t.normalized ? texture_position(x, size, mode, true) >> 9 : floor_to_int(x);
  return texture_index(i, size, mode);
}

//@ texture_neighbours
// The indices on both sides of a coordinate, and the weight of the second in 256ths.
int3 texture_neighbours(Texture t, int axis, int size, float x) {
  const uint mode = t.address_modes >> 2 * axis & 3;
  const int fixed = (texture_position(x, size, mode, t.normalized) - 255) >> 1;
  const int first = texture_index(fixed >> 8, size, mode);
  const int second = texture_index((fixed >> 8) + 1, size, mode);
  return (int3)(first, second, mode == ADDRESS_CLAMP && first == second ? 0 : fixed & 255);
}

//@ filter_input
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

//@ half_exponent
// A power of two: the value of the leading bit of a half of this size, or of the least normal one.
float4 half_exponent(float4 x) {
  return as_float4(clamp(as_uint4(x) & 0x7F800000, 113u << 23, 142u << 23));
}

//@ add_filtered_slice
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

//@ filter_result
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

//@ IS_FILTERED
// Only floats are filtered.
#define IS_FILTERED(t, expected) ((expected & 15) == FLOAT_32 && t.filtered)

//@ sample_slice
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

//@ texture_2d_layered
__attribute__((always_inline)) uint4 texture_2d_layered(ulong handle, float x, float y, int layer,
                                                        uint expected) {
  const Texture t = texture_at(handle);
  return sample_slice(t, x, y, min((uint)layer, (uint)t.size.z - 1), expected);
}

//@ texture_2d_in_general
__attribute__((noinline)) uint4 texture_2d_in_general(ulong handle, float x, float y,
                                                      uint expected) {
  return texture_2d_layered(handle, x, y, 0, expected);
}

//@ texture_2d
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

//@ texture_1d_layered
// As on the hardware, the address mode of the second axis still applies.
__attribute__((always_inline)) uint4 texture_1d_layered(ulong handle, float x, int layer,
                                                        uint expected) {
  return texture_2d_layered(handle, x, 0, layer, expected);
}

//@ texture_1d
__attribute__((always_inline)) uint4 texture_1d(ulong handle, float x, uint expected) {
  return texture_2d(handle, x, 0, expected);
}

//@ texture_3d
__attribute__((always_inline)) uint4 texture_3d(ulong handle, float x, float y, float z,
                                                uint expected) {
  const Texture t = texture_at(handle);
  if (!IS_FILTERED(t, expected)) {
    return texel_or_border(t, texture_nearest(t, 0, t.size.x, x),
                           texture_nearest(t, 1, t.size.y, y), texture_nearest(t, 2, t.size.z, z),
                           expected);
  }
  const int3 columns = texture_neighbours(t, 0, t.size.x, x);
  const int3 rows = texture_neighbours(t, 1, t.size.y, y);
  const int3 slices = texture_neighbours(t, 2, t.size.z, z);
  const float4 front = add_filtered_slice(0, t, columns, rows, slices.x, 256 - slices.z, expected);
  return filter_result(add_filtered_slice(front, t, columns, rows, slices.y, slices.z, expected),
                       t.type & 15);
}

//@ texture_cube_layered
// The faces are in the order +x, -x, +y, -y, +z, -z.
uint4 texture_cube_layered(ulong handle, float x, float y, float z, int layer, uint expected) {
  const int axis = fabs(z) >= fmax(fabs(x), fabs(y)) ? 2 : fabs(y) >= fabs(x) ? 1 : 0;
  const float major = axis == 2 ? z : axis == 1 ? y : x, side = major < 0 ? -1 : 1;
  const float u = axis == 2 ? side * x : axis == 1 ? x : -side * z, v = axis == 1 ? side * z : -y;
  const Texture t = texture_at(handle);
  const int first_face = 6 * min((uint)layer, (uint)t.size.z / 6 - 1);
  const float half_width = t.normalized ? 0.5f : 0.5f * t.size.x;
  return texture_2d_layered(handle, (u / fabs(major) + 1) * half_width,
                            (v / fabs(major) + 1) * half_width, first_face + 2 * axis + (major < 0),
                            expected);
}

//@ texture_cube
uint4 texture_cube(ulong handle, float x, float y, float z, uint expected) {
  return texture_cube_layered(handle, x, y, z, 0, expected);
}

//@ texture_gather
// One channel of each texel that filtering would use, anticlockwise from the bottom left.
uint4 texture_gather(ulong handle, float x, float y, int channel) {
  const Texture t = texture_at(handle);
  const int3 columns = texture_neighbours(t, 0, t.size.x, x);
  const int3 rows = texture_neighbours(t, 1, t.size.y, y);
  uint gathered[4];
  for (int i = 0; i < 4; ++i) {
    const uint4 texel = texel_or_border(t, i == 1 || i == 2 ? columns.y : columns.x,
                                        i < 2 ? rows.y : rows.x, 0, UINT_MAX);
    gathered[i] = channel == 0 ? texel.x : channel == 1 ? texel.y : channel == 2 ? texel.z : texel.w;
  }
  return vload4(0, gathered);
}
