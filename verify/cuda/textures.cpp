#include "verify/cuda/textures.h"

#include "verify/cuda/driver.h"
#include "verify/cuda/resources.h"

#include <algorithm>
#include <cstring>

namespace cuport::cuda {
namespace {

using recording::Allocation;
using recording::ResourceKind;
using recording::TexelFormat;
using recording::Texture;

enum ChannelKind : std::uint8_t { kSigned, kUnsigned, kFloat }; // As cudaChannelFormatKind.

std::optional<TexelFormat> texel_format(CUarray_format format, unsigned channels) {
  const auto make = [&](ChannelKind kind, std::uint8_t bits) {
    TexelFormat texel = {.kind = kind};
    std::fill_n(texel.bits.begin(), std::min(channels, 4u), bits);
    return texel;
  };
  switch (format) {
  case CU_AD_FORMAT_SIGNED_INT8: return make(kSigned, 8);
  case CU_AD_FORMAT_SIGNED_INT16: return make(kSigned, 16);
  case CU_AD_FORMAT_SIGNED_INT32: return make(kSigned, 32);
  case CU_AD_FORMAT_UNSIGNED_INT8: return make(kUnsigned, 8);
  case CU_AD_FORMAT_UNSIGNED_INT16: return make(kUnsigned, 16);
  case CU_AD_FORMAT_UNSIGNED_INT32: return make(kUnsigned, 32);
  case CU_AD_FORMAT_HALF: return make(kFloat, 16);
  case CU_AD_FORMAT_FLOAT: return make(kFloat, 32);
  default: return std::nullopt;
  }
}

// Gives false for anything but linear memory of a known format.
bool describe_linear(const CUDA_RESOURCE_DESC& resource, Texture& texture) {
  std::optional<TexelFormat> format;
  if (resource.resType == CU_RESOURCE_TYPE_LINEAR) {
    const auto& linear = resource.res.linear;
    format = texel_format(linear.format, linear.numChannels);
    texture.resource = ResourceKind::Linear;
    texture.address = linear.devPtr;
    if (format) texture.width = linear.sizeInBytes / format->bytes();
  } else if (resource.resType == CU_RESOURCE_TYPE_PITCH2D) {
    const auto& rows = resource.res.pitch2D;
    format = texel_format(rows.format, rows.numChannels);
    texture.resource = ResourceKind::Pitch2D;
    texture.address = rows.devPtr;
    texture.width = rows.width;
    texture.height = rows.height;
    texture.pitch = rows.pitchInBytes;
  }
  texture.format = format.value_or(TexelFormat());
  return format.has_value();
}

// The driver's address modes have the runtime's values. Integers of 32 bits are never normalised.
bool describe_settings(const CUDA_TEXTURE_DESC& settings, Texture& texture) {
  std::ranges::copy(settings.addressMode, texture.address_modes.begin());
  texture.linear_filter = settings.filterMode == CU_TR_FILTER_MODE_LINEAR;
  texture.normalized_coordinates = settings.flags & CU_TRSF_NORMALIZED_COORDINATES;
  texture.normalized_reads = !(settings.flags & CU_TRSF_READ_AS_INTEGER) &&
                             texture.format.kind != kFloat && texture.format.bits[0] < 32;
  std::memcpy(texture.border.data(), settings.borderColor, sizeof texture.border);
  return !(settings.flags & (CU_TRSF_SRGB | CU_TRSF_SEAMLESS_CUBEMAP));
}

} // namespace

std::optional<Allocation> Arrays::describe(CUarray array) {
  CUDA_ARRAY3D_DESCRIPTOR d = {};
  if (CUPORT_DRIVER(cuArray3DGetDescriptor)(&d, array) != CUDA_SUCCESS) return std::nullopt;
  const auto format = texel_format(d.Format, d.NumChannels);
  if (!format) return std::nullopt;
  constexpr std::uint64_t kFirstAddress = std::uint64_t{1} << 62, kSpacing = std::uint64_t{1} << 40;
  const std::uint64_t next = kFirstAddress + addresses_.size() * kSpacing;
  const std::uint64_t address = addresses_.try_emplace(array, next).first->second;
  arrays_[address] = array;
  const auto extent = [](std::size_t n) { return std::max<std::size_t>(n, 1); };
  // The driver's flags have the runtime's values.
  return Allocation{.kind = recording::MemoryKind::Array,
                    .address = address,
                    .size = format->bytes() * d.Width * extent(d.Height) * extent(d.Depth),
                    .shape = {*format, d.Width, d.Height, d.Depth, d.Flags}};
}

bool Arrays::add_objects(CUcontext context, capture::Inventory& inventory) {
  const auto [textures, surfaces] =
      process().with_resources([](Resources& r) { return std::pair(r.textures, r.surfaces); });
  std::set<std::uint64_t> added;
  const auto add = [&](std::uint64_t handle, const TextureObject& object, bool is_surface) {
    Texture texture = {.handle = handle, .is_surface = is_surface};
    if (object.resource.resType == CU_RESOURCE_TYPE_ARRAY) {
      const auto array = describe(object.resource.res.array.hArray);
      if (!array) return false;
      texture.address = array->address;
      texture.format = array->shape.format;
      if (added.insert(array->address).second) inventory.allocations.push_back(*array);
    } else if (!describe_linear(object.resource, texture)) {
      return false;
    }
    if (object.has_view || (!is_surface && !describe_settings(object.settings, texture)))
      return false;
    inventory.textures.push_back(texture);
    return true;
  };
  bool all = true;
  for (const auto* objects : {&textures, &surfaces})
    for (const auto& [handle, object] : *objects)
      if (object.context == context) all &= add(handle, object, objects == &surfaces);
  return all;
}

// Each step takes the rest of a row, or as many whole rows as one slice has left.
void Arrays::copy(const Allocation& array, std::uint64_t offset, std::span<std::byte> bytes,
                  bool to_array) const {
  const std::uint64_t row = array.shape.width * array.shape.format.bytes();
  const std::uint64_t height = std::max<std::uint64_t>(array.shape.height, 1);
  while (!bytes.empty()) {
    const std::uint64_t x = offset % row, y = offset / row % height, z = offset / row / height;
    CUDA_MEMCPY3D box = {};
    box.WidthInBytes = std::min(row - x, bytes.size());
    box.Height = box.WidthInBytes < row ? 1 : std::min(bytes.size() / row, height - y);
    box.Depth = 1;
    if (to_array) {
      box.srcMemoryType = CU_MEMORYTYPE_HOST;
      box.dstMemoryType = CU_MEMORYTYPE_ARRAY;
      std::tie(box.srcHost, box.srcPitch, box.srcHeight) =
          std::tuple(bytes.data(), box.WidthInBytes, box.Height);
      std::tie(box.dstArray, box.dstXInBytes, box.dstY, box.dstZ) =
          std::tuple(arrays_.at(array.address), x, y, z);
    } else {
      box.srcMemoryType = CU_MEMORYTYPE_ARRAY;
      box.dstMemoryType = CU_MEMORYTYPE_HOST;
      std::tie(box.srcArray, box.srcXInBytes, box.srcY, box.srcZ) =
          std::tuple(arrays_.at(array.address), x, y, z);
      std::tie(box.dstHost, box.dstPitch, box.dstHeight) =
          std::tuple(bytes.data(), box.WidthInBytes, box.Height);
    }
    require(CUPORT_DRIVER(cuMemcpy3D)(&box), "copy an array");
    offset += box.WidthInBytes * box.Height;
    bytes = bytes.subspan(box.WidthInBytes * box.Height);
  }
}

} // namespace cuport::cuda
