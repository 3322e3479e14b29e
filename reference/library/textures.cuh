// Textures and surfaces. See library.cuh.
#pragma once

namespace cuport_abi {

CUPORT_BODY uint4 sample(Word texture, Sampling how, float x, float y, float z, int choice) {
  uint4 channels;
  cuport_reference_sample(texture, how, x, y, z, choice, &channels.x);
  return channels;
}

} // namespace cuport_abi

CUPORT_BODY uint4 __cuport_gather(cudaTextureObject_t texture, float x, float y, int channel) {
  return cuport_abi::sample(texture, cuport_abi::Sampling::Gather, x, y, 0, channel);
}

namespace __cuport {

CUPORT_BODY uint4 texture_fetch(cudaTextureObject_t texture, int x, int) {
  uint4 channels;
  cuport_reference_fetch(texture, x, &channels.x);
  return channels;
}

#define CUPORT_SAMPLE(name, parameters, how, ...)                                                  \
  CUPORT_BODY uint4 name(cudaTextureObject_t texture, CUPORT_LIST parameters, int) {               \
    return cuport_abi::sample(texture, cuport_abi::Sampling::how, __VA_ARGS__);                    \
  }
#define CUPORT_LIST(...) __VA_ARGS__
CUPORT_SAMPLE(texture_1d, (float x), Layer, x, 0, 0, 0)
CUPORT_SAMPLE(texture_2d, (float x, float y), Layer, x, y, 0, 0)
CUPORT_SAMPLE(texture_3d, (float x, float y, float z), Volume, x, y, z, 0)
CUPORT_SAMPLE(texture_1d_layered, (float x, int layer), Layer, x, 0, 0, layer)
CUPORT_SAMPLE(texture_2d_layered, (float x, float y, int layer), Layer, x, y, 0, layer)
CUPORT_SAMPLE(texture_cube, (float x, float y, float z), Cube, x, y, z, 0)
CUPORT_SAMPLE(texture_cube_layered, (float x, float y, float z, int layer), Cube, x, y, z, layer)
#undef CUPORT_LIST
#undef CUPORT_SAMPLE

// `Bits` is the 32-bit type that a channel is read as.
#define CUPORT_CHANNELS(name, T, Bits)                                                             \
  template <> CUPORT_BODY T texel_as<T>(uint4 all) { return __builtin_bit_cast(Bits, all.x); }     \
  template <> CUPORT_BODY name##2 texel_as<name##2>(uint4 all) {                                   \
    return {texel_as<T>(all), texel_as<T>({all.y})};                                               \
  }                                                                                                \
  template <> CUPORT_BODY name##4 texel_as<name##4>(uint4 all) {                                   \
    return {texel_as<T>(all), texel_as<T>({all.y}), texel_as<T>({all.z}), texel_as<T>({all.w})};   \
  }
CUPORT_CHANNELS(char, signed char, int)
CUPORT_CHANNELS(uchar, unsigned char, unsigned)
CUPORT_CHANNELS(short, short, int)
CUPORT_CHANNELS(ushort, unsigned short, unsigned)
CUPORT_CHANNELS(int, int, int)
CUPORT_CHANNELS(uint, unsigned, unsigned)
CUPORT_CHANNELS(float, float, float)
#undef CUPORT_CHANNELS

// In device code a reference is nothing but its handle.
template <class T, int kType, cudaTextureReadMode kReadMode>
__device__ cudaTextureObject_t handle_of(texture<T, kType, kReadMode> reference) {
  return *(cudaTextureObject_t*)&reference;
}
template <int kType> __device__ cudaSurfaceObject_t handle_of(surface<void, kType> reference) {
  return *(cudaSurfaceObject_t*)&reference;
}

CUPORT_BODY unsigned long long surface_address(cudaSurfaceObject_t surface, int x, int y, int z,
                                               int size, bool clamp) {
  return cuport_reference_surface(surface, x, y, z, size, clamp);
}

#define CUPORT_ACCESS(T)                                                                           \
  CUPORT_BODY T SurfaceAccess<sizeof(T)>::load(unsigned long long at) { return *(T*)at; }          \
  CUPORT_BODY void SurfaceAccess<sizeof(T)>::store(unsigned long long at, T bits) {                \
    *(T*)at = bits;                                                                                \
  }
CUPORT_ACCESS(unsigned char)
CUPORT_ACCESS(unsigned short)
CUPORT_ACCESS(unsigned)
CUPORT_ACCESS(uint2)
CUPORT_ACCESS(uint4)
#undef CUPORT_ACCESS

} // namespace __cuport
