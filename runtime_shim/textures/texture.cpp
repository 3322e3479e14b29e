#include "runtime_shim/textures/texture.h"

#include "runtime_shim/base/error.h"
#include "runtime_shim/memory/allocation.h"

#include <algorithm>
#include <cstring>

namespace cuport::texture {
namespace {

using runtime::require;

constexpr std::size_t kPitchAlignment = 32;

CuportTexture layout_of(const void* texels, const Format& format, const cudaExtent& size,
                        std::size_t row_pitch) {
  CuportTexture layout = {};
  layout.texels = reinterpret_cast<std::uintptr_t>(texels);
  layout.width = size.width;
  layout.height = size.height;
  layout.depth = size.depth;
  layout.row_pitch = row_pitch;
  layout.texel_bytes = format.texel_bytes();
  return layout;
}

// The bytes from `texels` to the end of their allocation. CUDA asks for more alignment than this.
std::size_t room_from(const void* texels, const Format& format) {
  const runtime::Place place = runtime::find_place(texels);
  require(place && reinterpret_cast<std::uintptr_t>(texels) % format.texel_bytes() == 0);
  return place.allocation->size - place.offset;
}

[[noreturn]] void refuse(const std::string& feature) {
  throw runtime::Error(cudaErrorNotSupported, feature + " are not supported");
}

unsigned char address_modes(const cudaTextureDesc& settings, bool single_row) {
  unsigned modes = 0;
  for (int axis = 0; axis < 3; ++axis) {
    unsigned mode = settings.addressMode[axis];
    require(mode <= cudaAddressModeBorder);
    // Only normalised coordinates repeat.
    if (!settings.normalizedCoords && mode != cudaAddressModeBorder) mode = cudaAddressModeClamp;
    // All ways to stay on a single row agree, and an image needs the same mode on both axes.
    if (axis == 1 && single_row && mode != cudaAddressModeBorder && modes != cudaAddressModeBorder)
      mode = modes;
    modes |= mode << 2 * axis;
  }
  return modes;
}

} // namespace

Resource Resource::of(const cudaResourceDesc& description) {
  Resource resource{description};
  if (description.resType == cudaResourceTypeArray) {
    const std::shared_ptr<Array> array = find_array(description.res.array.array);
    resource.array = array;
    resource.format = array->format();
    resource.layout =
        layout_of(array->texels(), array->format(), array->size(), array->row_bytes());
  } else if (description.resType == cudaResourceTypeLinear) {
    const auto& [texels, format, bytes] = description.res.linear;
    resource.format = Format::of(format);
    require(bytes / resource.format.texel_bytes() <= kLongestLinear);
    const std::size_t width =
        std::min(bytes, room_from(texels, resource.format)) / resource.format.texel_bytes();
    resource.layout = layout_of(texels, resource.format, {width, 1, 1}, 0);
  } else if (description.resType == cudaResourceTypePitch2D) {
    const auto& [texels, format, width, height, pitch] = description.res.pitch2D;
    resource.format = Format::of(format);
    require(width > 0 && width <= 131072 && height > 0 && height <= 65536);
    require(pitch % kPitchAlignment == 0 && pitch >= width * resource.format.texel_bytes() &&
            pitch <= UINT_MAX);
    require((height - 1) * pitch + width * resource.format.texel_bytes() <=
            room_from(texels, resource.format));
    resource.layout = layout_of(texels, resource.format, {width, height, 1}, pitch);
  } else {
    require(description.resType == cudaResourceTypeMipmappedArray);
    refuse("mipmapped arrays");
  }
  return resource;
}

Texture Texture::of(const Resource& resource, const cudaTextureDesc& settings) {
  if (settings.sRGB) refuse("sRGB textures");
  if (settings.seamlessCubemap) refuse("seamless cube maps");
  require(static_cast<unsigned>(settings.filterMode) <= cudaFilterModeLinear &&
          static_cast<unsigned>(settings.readMode) <= cudaReadModeNormalizedFloat);
  const CuportChannel channel = resource.format.read_as(settings.readMode);
  const bool filtered = settings.filterMode == cudaFilterModeLinear &&
                        resource.description.resType != cudaResourceTypeLinear;
  require(!filtered || gives_floats(channel), cudaErrorInvalidFilterSetting);

  CuportTexture descriptor = resource.layout;
  descriptor.type = cuport_texel_type(channel, resource.format.channels);
  descriptor.flags = (filtered ? kCuportLinearFilter : 0) |
                     (settings.normalizedCoords ? kCuportNormalizedCoordinates : 0);
  descriptor.address_modes = address_modes(settings, descriptor.height == 1);
  std::memcpy(descriptor.border, settings.borderColor, sizeof descriptor.border);
  return {resource, settings, descriptor};
}

Texture Texture::of(const Resource& resource, const textureReference& reference) {
  cudaTextureDesc settings = {};
  std::ranges::copy(reference.addressMode, settings.addressMode);
  settings.filterMode = reference.filterMode;
  settings.readMode = reference.__readMode;
  settings.sRGB = reference.sRGB;
  settings.normalizedCoords = reference.normalized;
  return of(resource, settings);
}

Texture Texture::surface_of(const Resource& resource) {
  const std::shared_ptr<Array> array = resource.array.lock();
  require(array != nullptr);
  array->drop_image();
  return {resource, {}, resource.layout};
}

} // namespace cuport::texture
