// The C entry points for arrays, and for texture and surface objects.
#include "runtime_shim/api/entry.h"
#include "runtime_shim/textures/device_state.h"

#include <cuport/texture/api.h>

using namespace cuport::texture;
using cuport::api::deref;
using cuport::api::guarded;
using cuport::runtime::require;

namespace {

using Objects = std::map<Handle, Texture>;

// Two live objects never share a handle, however alike they are. Serial 0 is for references.
Handle create(Objects& objects, Texture texture) {
  Descriptors& descriptors = device_state().descriptors;
  for (texture.descriptor.serial = 1;; ++texture.descriptor.serial) {
    const Handle handle = descriptors.handle_of(texture.descriptor);
    if (objects.emplace(handle, texture).second) return handle;
  }
}

const Texture& find(const Objects& objects, Handle handle) {
  const auto found = objects.find(handle);
  require(found != objects.end());
  return found->second;
}

} // namespace

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                            cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* format,
                              cudaExtent extent, unsigned flags) {
  return guarded([&] {
    cudaArray_t& result = deref(array);
    result = allocate_array(deref(format), extent, flags);
  });
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, size_t width,
                            size_t height, unsigned flags) {
  return cudaMalloc3DArray(array, format, {width, height, 0}, flags);
}

cudaError_t cudaFreeArray(cudaArray_t array) {
  return guarded([&] {
    if (array) free_array(array);
  });
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* format, cudaExtent* extent, unsigned* flags,
                             cudaArray_t array) {
  return guarded([&] {
    const std::shared_ptr<Array> found = find_array(array);
    if (format) *format = found->description();
    if (extent) *extent = found->extent();
    if (flags) *flags = found->flags();
  });
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t array) {
  return guarded([&] { deref(format) = find_array(array)->description(); });
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* texture, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* settings,
                                    const cudaResourceViewDesc* view) {
  return guarded([&] {
    if (view)
      throw cuport::runtime::Error(cudaErrorNotSupported, "resource views are not supported");
    cudaTextureObject_t& result = deref(texture);
    result = create(device_state().textures,
                    Texture::of(Resource::of(deref(resource)), deref(settings)));
  });
}

// As in CUDA, an unknown handle is no error.
cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) {
  return guarded([&] { device_state().textures.erase(texture); });
}

cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc* resource,
                                             cudaTextureObject_t texture) {
  return guarded(
      [&] { deref(resource) = find(device_state().textures, texture).resource.description; });
}

cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc* settings,
                                            cudaTextureObject_t texture) {
  return guarded([&] { deref(settings) = find(device_state().textures, texture).settings; });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* surface,
                                    const cudaResourceDesc* resource) {
  return guarded([&] {
    cudaSurfaceObject_t& result = deref(surface);
    result = create(device_state().surfaces, Texture::surface_of(Resource::of(deref(resource))));
  });
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface) {
  return guarded([&] { device_state().surfaces.erase(surface); });
}

cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc* resource,
                                             cudaSurfaceObject_t surface) {
  return guarded(
      [&] { deref(resource) = find(device_state().surfaces, surface).resource.description; });
}
