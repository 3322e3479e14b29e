// A texture: some memory, the way it is to be read, and the descriptor that tells kernels both.
#pragma once

#include "runtime_shim/textures/array.h"

#include <cstdint>

namespace cuport::texture {

using Handle = std::uint64_t;

constexpr std::size_t kLongestLinear = std::size_t{1} << 28; // In texels.

// Memory that has been checked to be fit for a texture.
struct Resource {
  cudaResourceDesc description = {};
  Format format;
  CuportTexture layout = {}; // Only the address and the sizes.
  std::weak_ptr<Array> array;

  static Resource of(const cudaResourceDesc& description);
};

struct Texture {
  Resource resource;
  cudaTextureDesc settings = {};
  CuportTexture descriptor = {};

  // Throws if the resource cannot be read with these settings.
  static Texture of(const Resource& resource, const cudaTextureDesc& settings);
  static Texture of(const Resource& resource, const textureReference& reference);
  // Throws unless the resource is an array.
  static Texture surface_of(const Resource& resource);
};

} // namespace cuport::texture
