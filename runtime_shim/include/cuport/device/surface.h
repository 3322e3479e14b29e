// Reading and writing surfaces, through objects and through the old references. An x is in bytes.
#pragma once

#include <cuport/device/builtin.h>
#include <cuport/device/printf.h>
#include <cuport/texture/overloads.h>

namespace __cuport {

// The address of `size` bytes of a surface, or zero if they lie outside and are not clamped.
CUPORT_BUILTIN(reads, "surface_address")
unsigned long long surface_address(cudaSurfaceObject_t, int x, int y, int z, int size, bool clamp);

// Surfaces move bits, so only the size of a type matters.
template <size_t kBytes> struct SurfaceAccess;
#define CUPORT_SURFACE_ACCESS(T, name)                                                             \
  template <> struct SurfaceAccess<sizeof(T)> {                                                    \
    using Bits = T;                                                                                \
    CUPORT_BUILTIN(reads, "surface_load_" name)                                                    \
    static T load(unsigned long long address);                                                     \
    CUPORT_BUILTIN(writes, "surface_store_" name)                                                  \
    static void store(unsigned long long address, T bits);                                         \
  };
CUPORT_SURFACE_ACCESS(unsigned char, "uchar")
CUPORT_SURFACE_ACCESS(unsigned short, "ushort")
CUPORT_SURFACE_ACCESS(unsigned, "uint")
CUPORT_SURFACE_ACCESS(uint2, "uint2")
CUPORT_SURFACE_ACCESS(uint4, "uint4")
#undef CUPORT_SURFACE_ACCESS

template <class T> union SurfaceValue {
  typename SurfaceAccess<sizeof(T)>::Bits bits;
  T value;
};

// The launch fails, but the thread goes on: ending it here would slow every barrier that follows.
__device__ inline void outside_surface(cudaSurfaceBoundaryMode mode) {
  if (mode == cudaBoundaryModeTrap)
    ((CuportLogHeader*)__cuport_log())->failure = kCuportIllegalAddress;
}

template <class T>
__device__ T surface_read(cudaSurfaceObject_t object, int x, int y, int z,
                          cudaSurfaceBoundaryMode mode) {
  const unsigned long long address =
      surface_address(object, x, y, z, sizeof(T), mode == cudaBoundaryModeClamp);
  SurfaceValue<T> texel = {};
  if (address)
    texel.bits = SurfaceAccess<sizeof(T)>::load(address);
  else
    outside_surface(mode);
  return texel.value;
}

template <class T>
__device__ void surface_write(T value, cudaSurfaceObject_t object, int x, int y, int z,
                              cudaSurfaceBoundaryMode mode) {
  const unsigned long long address =
      surface_address(object, x, y, z, sizeof(T), mode == cudaBoundaryModeClamp);
  SurfaceValue<T> texel = {};
  texel.value = value;
  if (address)
    SurfaceAccess<sizeof(T)>::store(address, texel.bits);
  else
    outside_surface(mode);
}

template <int kType>
CUPORT_BUILTIN(pure handle, "(ulong)$0")
cudaSurfaceObject_t handle_of(surface<void, kType>);
__device__ inline cudaSurfaceObject_t handle_of(cudaSurfaceObject_t object) { return object; }

} // namespace __cuport

#define CUPORT_LIST(...) __VA_ARGS__
#define CUPORT_BOUNDARY cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap

// `place` is the x, y and z that the parameters stand for.
#define CUPORT_SURFACE_THROUGH(Surface, name, parameters, place)                                   \
  template <class T>                                                                               \
  __device__ T name##read(CUPORT_LIST Surface target, CUPORT_LIST parameters, CUPORT_BOUNDARY) {   \
    return __cuport::surface_read<T>(__cuport::handle_of(target), CUPORT_LIST place, mode);        \
  }                                                                                                \
  template <class T>                                                                               \
  __device__ void name##read(T* result, CUPORT_LIST Surface target, CUPORT_LIST parameters,        \
                             CUPORT_BOUNDARY) {                                                    \
    *result = __cuport::surface_read<T>(__cuport::handle_of(target), CUPORT_LIST place, mode);     \
  }                                                                                                \
  template <class T>                                                                               \
  __device__ void name##write(T value, CUPORT_LIST Surface target, CUPORT_LIST parameters,         \
                              CUPORT_BOUNDARY) {                                                   \
    return __cuport::surface_write(value, __cuport::handle_of(target), CUPORT_LIST place, mode);   \
  }
#define CUPORT_SURFACE(type, parameters, place)                                                    \
  CUPORT_SURFACE_THROUGH((cudaSurfaceObject_t), surf##type, parameters, place)                     \
  CUPORT_SURFACE_THROUGH((surface<void, cudaSurfaceType##type>), surf##type, parameters, place)

// clang-format off
CUPORT_SURFACE(1D, (int x), (x, 0, 0))
CUPORT_SURFACE(2D, (int x, int y), (x, y, 0))
CUPORT_SURFACE(3D, (int x, int y, int z), (x, y, z))
CUPORT_SURFACE(1DLayered, (int x, int layer), (x, 0, layer))
CUPORT_SURFACE(2DLayered, (int x, int y, int layer), (x, y, layer))
CUPORT_SURFACE(Cubemap, (int x, int y, int face), (x, y, face))
CUPORT_SURFACE(CubemapLayered, (int x, int y, int layer_face), (x, y, layer_face))
// clang-format on

#undef CUPORT_SURFACE
#undef CUPORT_SURFACE_THROUGH
#undef CUPORT_BOUNDARY
#undef CUPORT_LIST
