// The C++ interface to textures: formats from types, and the old texture and surface references.
#pragma once

#include <cuport/texture/api.h>

#ifdef __cplusplus
extern "C++" {

// A type that no texture can hold has no channels.
template <class T> inline cudaChannelFormatDesc cudaCreateChannelDesc() {
  return cudaCreateChannelDesc(0, 0, 0, 0, cudaChannelFormatKindNone);
}

#define CUPORT_CHANNELS(name, count, bits, kind)                                                   \
  inline cudaChannelFormatDesc name() {                                                            \
    return cudaCreateChannelDesc(bits, count > 1 ? bits : 0, count > 2 ? bits : 0,                 \
                                 count > 3 ? bits : 0, cudaChannelFormatKind##kind);               \
  }
#define CUPORT_CHANNELS_OF(T, count, kind)                                                         \
  template <> CUPORT_CHANNELS(cudaCreateChannelDesc<T>, count, int(8 * sizeof(T) / count), kind)
#define CUPORT_CHANNEL_FAMILY(name, T, kind)                                                       \
  CUPORT_CHANNELS_OF(T, 1, kind)                                                                   \
  CUPORT_CHANNELS_OF(name##1, 1, kind)                                                             \
  CUPORT_CHANNELS_OF(name##2, 2, kind)                                                             \
  CUPORT_CHANNELS_OF(name##4, 4, kind)

#if CHAR_MIN < 0
CUPORT_CHANNELS_OF(char, 1, Signed)
#else
CUPORT_CHANNELS_OF(char, 1, Unsigned)
#endif
CUPORT_CHANNEL_FAMILY(char, signed char, Signed)
CUPORT_CHANNEL_FAMILY(uchar, unsigned char, Unsigned)
CUPORT_CHANNEL_FAMILY(short, short, Signed)
CUPORT_CHANNEL_FAMILY(ushort, unsigned short, Unsigned)
CUPORT_CHANNEL_FAMILY(int, int, Signed)
CUPORT_CHANNEL_FAMILY(uint, unsigned, Unsigned)
CUPORT_CHANNEL_FAMILY(float, float, Float)
CUPORT_CHANNELS(cudaCreateChannelDescHalf, 1, 16, Float)
CUPORT_CHANNELS(cudaCreateChannelDescHalf1, 1, 16, Float)
CUPORT_CHANNELS(cudaCreateChannelDescHalf2, 2, 16, Float)
CUPORT_CHANNELS(cudaCreateChannelDescHalf4, 4, 16, Float)

#undef CUPORT_CHANNEL_FAMILY
#undef CUPORT_CHANNELS_OF
#undef CUPORT_CHANNELS

#ifdef __CUDA__
#define CUPORT_REFERENCE(kind) __attribute__((device_builtin_##kind##_type))
#else
#define CUPORT_REFERENCE(kind)
#endif

template <class T, int kType = cudaTextureType1D,
          cudaTextureReadMode kReadMode = cudaReadModeElementType>
struct CUPORT_REFERENCE(texture) texture : textureReference {
#ifndef __CUDA_ARCH__
  texture(int normalize = 0, cudaTextureFilterMode filter = cudaFilterModePoint,
          cudaTextureAddressMode address = cudaAddressModeClamp,
          cudaChannelFormatDesc format = cudaCreateChannelDesc<T>()) {
    const textureReference settings = {normalize, filter, {address, address, address},
                                       format,    0,      kReadMode};
    static_cast<textureReference&>(*this) = settings;
  }
#else
  __host__ __device__ texture(int = 0, cudaTextureFilterMode = cudaFilterModePoint,
                              cudaTextureAddressMode = cudaAddressModeClamp,
                              cudaChannelFormatDesc = cudaChannelFormatDesc()) {}
#endif
};

template <class T, int kType = cudaSurfaceType1D>
struct CUPORT_REFERENCE(surface) surface : surfaceReference {};

#undef CUPORT_REFERENCE

inline cudaError_t cudaBindTexture(size_t* offset, const textureReference& reference,
                                   const void* pointer, const cudaChannelFormatDesc& format,
                                   size_t size = UINT_MAX) {
  return ::cudaBindTexture(offset, &reference, pointer, &format, size);
}
inline cudaError_t cudaBindTexture(size_t* offset, const textureReference& reference,
                                   const void* pointer, size_t size = UINT_MAX) {
  return ::cudaBindTexture(offset, &reference, pointer, &reference.channelDesc, size);
}
inline cudaError_t cudaBindTexture2D(size_t* offset, const textureReference& reference,
                                     const void* pointer, const cudaChannelFormatDesc& format,
                                     size_t width, size_t height, size_t pitch) {
  return ::cudaBindTexture2D(offset, &reference, pointer, &format, width, height, pitch);
}
inline cudaError_t cudaBindTexture2D(size_t* offset, const textureReference& reference,
                                     const void* pointer, size_t width, size_t height,
                                     size_t pitch) {
  return cudaBindTexture2D(offset, reference, pointer, reference.channelDesc, width, height, pitch);
}
inline cudaError_t cudaBindTextureToArray(const textureReference& reference,
                                          cudaArray_const_t array,
                                          const cudaChannelFormatDesc& format) {
  return ::cudaBindTextureToArray(&reference, array, &format);
}
inline cudaError_t cudaBindTextureToArray(const textureReference& reference,
                                          cudaArray_const_t array) {
  cudaChannelFormatDesc format;
  const cudaError_t error = ::cudaGetChannelDesc(&format, array);
  return error ? error : ::cudaBindTextureToArray(&reference, array, &format);
}
inline cudaError_t cudaUnbindTexture(const textureReference& reference) {
  return ::cudaUnbindTexture(&reference);
}
inline cudaError_t cudaGetTextureAlignmentOffset(size_t* offset,
                                                 const textureReference& reference) {
  return ::cudaGetTextureAlignmentOffset(offset, &reference);
}
inline cudaError_t cudaBindSurfaceToArray(const surfaceReference& reference,
                                          cudaArray_const_t array,
                                          const cudaChannelFormatDesc& format) {
  return ::cudaBindSurfaceToArray(&reference, array, &format);
}
inline cudaError_t cudaBindSurfaceToArray(const surfaceReference& reference,
                                          cudaArray_const_t array) {
  cudaChannelFormatDesc format;
  const cudaError_t error = ::cudaGetChannelDesc(&format, array);
  return error ? error : ::cudaBindSurfaceToArray(&reference, array, &format);
}

} // extern "C++"
#endif
