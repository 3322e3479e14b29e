// Reading textures, through objects and through the old references.
#pragma once

#include <cuport/device/builtin.h>
#include <cuport/texture/descriptor.h>
#include <cuport/texture/overloads.h>

namespace __cuport {

// A read gives four channels of 32 bits. Texel<T> tells it which type to expect, which makes the
// common case quick, and texel_as<T> cuts the result down to that type.
template <class T> struct Texel;
template <class T> __device__ T texel_as(uint4 channels);

#define CUPORT_TEXEL(T, channel, count, Normalized, Quad)                                          \
  template <> struct Texel<T> {                                                                    \
    enum : int { kType = cuport_texel_type(channel, count) };                                      \
    using Fractions = Normalized;                                                                  \
    using Gathered = Quad;                                                                         \
  };
#define CUPORT_TEXEL_AS(T, id, spelling)                                                           \
  template <> CUPORT_BUILTIN(pure id, spelling) T texel_as<T>(uint4);
#define CUPORT_TEXELS(name, T, channel, id, scalar, vector)                                        \
  CUPORT_TEXEL(T, channel, 1, float, name##4)                                                      \
  CUPORT_TEXEL(name##1, channel, 1, float1, name##4)                                               \
  CUPORT_TEXEL(name##2, channel, 2, float2, name##4)                                               \
  CUPORT_TEXEL(name##4, channel, 4, float4, name##4)                                               \
  CUPORT_TEXEL_AS(T, id, scalar "($0.x)")                                                          \
  CUPORT_TEXEL_AS(name##2, id, vector #name "2($0.xy)")                                            \
  CUPORT_TEXEL_AS(name##4, id, vector #name "4")                                                   \
  template <> __device__ inline name##1 texel_as<name##1>(uint4 channels) {                        \
    return name##1 {texel_as<T>(channels)};                                                        \
  }

CUPORT_TEXELS(char, signed char, kCuportSigned8, other, "(char)", "convert_")
CUPORT_TEXELS(uchar, unsigned char, kCuportUnsigned8, other, "(uchar)", "convert_")
CUPORT_TEXELS(short, short, kCuportSigned16, other, "(short)", "convert_")
CUPORT_TEXELS(ushort, unsigned short, kCuportUnsigned16, other, "(ushort)", "convert_")
CUPORT_TEXELS(int, int, kCuportSigned32, bit_cast, "as_int", "as_")
CUPORT_TEXELS(uint, unsigned, kCuportUnsigned32, bit_cast, "as_uint", "as_")
CUPORT_TEXELS(float, float, kCuportFloat32, bit_cast, "as_float", "as_")
CUPORT_TEXEL(char, kCuportSigned8, 1, float, char4)
template <> __device__ inline char texel_as<char>(uint4 channels) { return (char)channels.x; }

#undef CUPORT_TEXELS
#undef CUPORT_TEXEL_AS
#undef CUPORT_TEXEL

// What reading a reference gives.
template <class T, cudaTextureReadMode kReadMode> struct ReadAs {
  using type = T;
};
template <class T> struct ReadAs<T, cudaReadModeNormalizedFloat> {
  using type = typename Texel<T>::Fractions;
};
template <class T, cudaTextureReadMode kReadMode> using Read = typename ReadAs<T, kReadMode>::type;

template <class T, int kType, cudaTextureReadMode kReadMode>
CUPORT_BUILTIN(pure handle, "(ulong)$0")
cudaTextureObject_t handle_of(texture<T, kType, kReadMode>);

} // namespace __cuport

#define CUPORT_LIST(...) __VA_ARGS__

// `spelling` is the support function, `type` the kind of reference that can be read so, and
// `passed` names the parameters.
#define CUPORT_TEXTURE_READ(name, id, spelling, type, parameters, passed)                          \
  namespace __cuport {                                                                             \
  CUPORT_BUILTIN(reads id, #spelling)                                                              \
  uint4 spelling(cudaTextureObject_t, CUPORT_LIST parameters, int expected);                       \
  }                                                                                                \
  template <class T> __device__ T name(cudaTextureObject_t object, CUPORT_LIST parameters) {       \
    return __cuport::texel_as<T>(                                                                  \
        __cuport::spelling(object, CUPORT_LIST passed, __cuport::Texel<T>::kType));                \
  }                                                                                                \
  template <class T>                                                                               \
  __device__ void name(T* result, cudaTextureObject_t object, CUPORT_LIST parameters) {            \
    *result = name<T>(object, CUPORT_LIST passed);                                                 \
  }                                                                                                \
  template <class T, cudaTextureReadMode kReadMode>                                                \
  __device__ __cuport::Read<T, kReadMode> name(texture<T, cudaTextureType##type, kReadMode> bound, \
                                               CUPORT_LIST parameters) {                           \
    return name<__cuport::Read<T, kReadMode>>(__cuport::handle_of(bound), CUPORT_LIST passed);     \
  }

// A texture has one level only, so the level of detail and the gradients select nothing.
#define CUPORT_TEXTURE_SAMPLE(name, id, spelling, type, Gradient, parameters, passed)              \
  CUPORT_TEXTURE_READ(name, id, spelling, type, parameters, passed)                                \
  template <class T>                                                                               \
  __device__ T name##Lod(cudaTextureObject_t object, CUPORT_LIST parameters, float) {              \
    return name<T>(object, CUPORT_LIST passed);                                                    \
  }                                                                                                \
  template <class T>                                                                               \
  __device__ T name##Grad(cudaTextureObject_t object, CUPORT_LIST parameters, Gradient,            \
                          Gradient) {                                                              \
    return name<T>(object, CUPORT_LIST passed);                                                    \
  }

// clang-format off
CUPORT_TEXTURE_READ(tex1Dfetch, texture_fetch, texture_fetch, 1D, (int x), (x))
CUPORT_TEXTURE_SAMPLE(tex1D, texture_1d, texture_1d, 1D, float, (float x), (x))
CUPORT_TEXTURE_SAMPLE(tex2D, texture_2d, texture_2d, 2D, float2, (float x, float y), (x, y))
CUPORT_TEXTURE_SAMPLE(tex3D, texture_3d, texture_3d, 3D, float4, (float x, float y, float z), (x, y, z))
CUPORT_TEXTURE_SAMPLE(tex1DLayered, other, texture_1d_layered, 1DLayered, float, (float x, int layer), (x, layer))
CUPORT_TEXTURE_SAMPLE(tex2DLayered, other, texture_2d_layered, 2DLayered, float2, (float x, float y, int layer), (x, y, layer))
CUPORT_TEXTURE_SAMPLE(texCubemap, other, texture_cube, Cubemap, float4, (float x, float y, float z), (x, y, z))
CUPORT_TEXTURE_SAMPLE(texCubemapLayered, other, texture_cube_layered, CubemapLayered, float4, (float x, float y, float z, int layer), (x, y, z, layer))
// clang-format on

#undef CUPORT_TEXTURE_SAMPLE
#undef CUPORT_TEXTURE_READ
#undef CUPORT_LIST

CUPORT_BUILTIN(reads, "texture_gather")
uint4 __cuport_gather(cudaTextureObject_t, float x, float y, int channel);

template <class T>
__device__ T tex2Dgather(cudaTextureObject_t object, float x, float y, int channel = 0) {
  return __cuport::texel_as<T>(__cuport_gather(object, x, y, channel));
}
template <class T>
__device__ void tex2Dgather(T* result, cudaTextureObject_t object, float x, float y,
                            int channel = 0) {
  *result = tex2Dgather<T>(object, x, y, channel);
}
template <class T, cudaTextureReadMode kReadMode,
          class Quad = typename __cuport::Texel<__cuport::Read<T, kReadMode>>::Gathered>
__device__ Quad tex2Dgather(texture<T, cudaTextureType2D, kReadMode> bound, float x, float y,
                            int channel = 0) {
  return tex2Dgather<Quad>(__cuport::handle_of(bound), x, y, channel);
}
