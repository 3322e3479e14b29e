// The C entry points for texture and surface references, which CUDA 12 dropped.
#include "runtime_shim/api/entry.h"
#include "runtime_shim/textures/device_state.h"

#include <cuport/texture/api.h>

namespace cuport::texture {
namespace {

using runtime::require;

// Any address will do, so the offset that a program must add to its indices is always zero.
void bind(std::size_t* offset, const textureReference* reference,
          const cudaResourceDesc& description) {
  require(reference != nullptr, cudaErrorInvalidTexture);
  const Resource resource = Resource::of(description);
  Texture::of(resource, *reference); // Reports settings that do not suit the resource.
  device_state().bindings[reference] = {resource};
  if (offset) *offset = 0;
}

cudaResourceDesc array_resource(cudaArray_const_t array, const cudaChannelFormatDesc* format) {
  require(Format::of(api::deref(format)) == find_array(array)->format(),
          cudaErrorInvalidChannelDescriptor);
  cudaResourceDesc description = {cudaResourceTypeArray};
  description.res.array = {const_cast<cudaArray_t>(array)};
  return description;
}

} // namespace

} // namespace cuport::texture

using namespace cuport::texture;
using cuport::api::deref;
using cuport::api::guarded;

cudaError_t cudaBindTexture(size_t* offset, const textureReference* texture, const void* pointer,
                            const cudaChannelFormatDesc* format, size_t size) {
  return guarded([&] {
    // The default size stands for as much as a texture can hold.
    if (size == UINT_MAX) size = Format::of(deref(format)).texel_bytes() * kLongestLinear;
    cudaResourceDesc description = {cudaResourceTypeLinear};
    description.res.linear = {const_cast<void*>(pointer), deref(format), size};
    bind(offset, texture, description);
  });
}

cudaError_t cudaBindTexture2D(size_t* offset, const textureReference* texture, const void* pointer,
                              const cudaChannelFormatDesc* format, size_t width, size_t height,
                              size_t pitch) {
  return guarded([&] {
    cudaResourceDesc description = {cudaResourceTypePitch2D};
    description.res.pitch2D = {const_cast<void*>(pointer), deref(format), width, height, pitch};
    bind(offset, texture, description);
  });
}

cudaError_t cudaBindTextureToArray(const textureReference* texture, cudaArray_const_t array,
                                   const cudaChannelFormatDesc* format) {
  return guarded([&] { bind(nullptr, texture, array_resource(array, format)); });
}

cudaError_t cudaUnbindTexture(const textureReference* texture) {
  return guarded([&] {
    require(texture != nullptr, cudaErrorInvalidTexture);
    device_state().bindings.erase(texture);
  });
}

cudaError_t cudaGetTextureAlignmentOffset(size_t* offset, const textureReference* texture) {
  return guarded([&] {
    require(device_state().bindings.contains(texture), cudaErrorInvalidTextureBinding);
    deref(offset) = 0;
  });
}

cudaError_t cudaBindSurfaceToArray(const surfaceReference* surface, cudaArray_const_t array,
                                   const cudaChannelFormatDesc* format) {
  return guarded([&] {
    require(surface != nullptr, cudaErrorInvalidSurface);
    const Texture bound = Texture::surface_of(Resource::of(array_resource(array, format)));
    device_state().bindings[surface] = {bound.resource, true};
  });
}
