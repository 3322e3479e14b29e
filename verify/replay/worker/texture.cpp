#include "verify/replay/worker/texture.h"

#include <algorithm>
#include <bit>

namespace cuport::replay {
namespace {

using recording::ResourceKind;

cudaResourceDesc resource_of(const recording::Texture& texture, const Memory& memory) {
  cudaResourceDesc resource = {};
  void* start = memory.start() + (texture.address - memory.allocation().address);
  const cudaChannelFormatDesc format = description_of(texture.format);
  if (texture.resource == ResourceKind::Array) {
    resource.res.array = {memory.array()};
  } else if (texture.resource == ResourceKind::Linear) {
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear = {start, format, texture.width * texture.format.bytes()};
  } else {
    resource.resType = cudaResourceTypePitch2D;
    resource.res.pitch2D = {start, format, texture.width, texture.height, texture.pitch};
  }
  return resource;
}

cudaTextureDesc settings_of(const recording::Texture& texture) {
  cudaTextureDesc settings = {};
  for (std::size_t axis = 0; axis < 3; ++axis)
    settings.addressMode[axis] =
        static_cast<cudaTextureAddressMode>(texture.address_modes[axis] % 4);
  for (std::size_t i = 0; i < 4; ++i)
    settings.borderColor[i] = std::bit_cast<float>(texture.border[i]);
  settings.filterMode = texture.linear_filter ? cudaFilterModeLinear : cudaFilterModePoint;
  settings.readMode =
      texture.normalized_reads ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
  settings.normalizedCoords = texture.normalized_coordinates ? 1 : 0;
  return settings;
}

} // namespace

Texture::Texture(const recording::Texture& texture, const Memory& memory, Shadow* reference)
    : is_surface_(texture.is_surface), reference_(reference) {
  const cudaResourceDesc resource = resource_of(texture, memory);
  const cudaTextureDesc settings = settings_of(texture);
  const bool is_array = texture.resource == ResourceKind::Array;
  if (reference != nullptr)
    bind(resource, description_of(is_array ? memory.allocation().shape.format : texture.format),
         settings);
  else if (is_surface_)
    check(cudaCreateSurfaceObject(&handle_, &resource), "make a surface");
  else
    check(cudaCreateTextureObject(&handle_, &resource, &settings, nullptr), "make a texture");
}

void Texture::bind(const cudaResourceDesc& resource, const cudaChannelFormatDesc& format,
                   const cudaTextureDesc& settings) {
  if (is_surface_)
    return check(cudaBindSurfaceToArray(&reference_->surface, resource.res.array.array, &format),
                 "bind a surface");
  textureReference& reference = reference_->texture;
  reference = {settings.normalizedCoords, settings.filterMode, {}, format, 0, settings.readMode};
  std::ranges::copy(settings.addressMode, reference.addressMode);
  const auto& [pitched, linear] = std::tie(resource.res.pitch2D, resource.res.linear);
  cudaError_t error = cudaSuccess;
  if (resource.resType == cudaResourceTypeArray)
    error = cudaBindTextureToArray(&reference, resource.res.array.array, &format);
  else if (resource.resType == cudaResourceTypeLinear)
    error = cudaBindTexture(nullptr, &reference, linear.devPtr, &format, linear.sizeInBytes);
  else
    error = cudaBindTexture2D(nullptr, &reference, pitched.devPtr, &format, pitched.width,
                              pitched.height, pitched.pitchInBytes);
  check(error, "bind a texture");
}

Texture::~Texture() {
  if (reference_ != nullptr)
    cudaUnbindTexture(&reference_->texture);
  else if (is_surface_)
    cudaDestroySurfaceObject(handle_);
  else
    cudaDestroyTextureObject(handle_);
}

} // namespace cuport::replay
