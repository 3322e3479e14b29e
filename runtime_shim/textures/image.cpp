#include "runtime_shim/textures/image.h"

#include "runtime_shim/memory/staging.h"
#include "runtime_shim/memory/submission.h"
#include "runtime_shim/queue/drain.h"
#include "runtime_shim/queue/enqueue.h"
#include "runtime_shim/queue/open_devices.h"

#include <algorithm>
#include <array>

namespace cuport::texture {
namespace {

// In the order of CuportChannel.
constexpr std::array<cl_channel_type, 12> kChannelTypes = {
    CL_SIGNED_INT8,    CL_SIGNED_INT16,   CL_SIGNED_INT32, CL_UNSIGNED_INT8,
    CL_UNSIGNED_INT16, CL_UNSIGNED_INT32, CL_FLOAT,        CL_HALF_FLOAT,
    CL_SNORM_INT8,     CL_SNORM_INT16,    CL_UNORM_INT8,   CL_UNORM_INT16};

// In the order of cudaTextureAddressMode.
constexpr std::array<cl_addressing_mode, 4> kAddressing = {
    CL_ADDRESS_REPEAT, CL_ADDRESS_CLAMP_TO_EDGE, CL_ADDRESS_MIRRORED_REPEAT, CL_ADDRESS_CLAMP};

constexpr std::size_t kMostViewsOfAllocation = 256;

// `type` is from cuport_texel_type.
cl_image_format image_format(unsigned type) {
  const unsigned channels = type >> 4;
  const cl_channel_order order = channels == 1 ? CL_R : channels == 2 ? CL_RG : CL_RGBA;
  return {order, kChannelTypes.at(type & 15)};
}

runtime::ClMemory create_view(const runtime::Place& place, const CuportTexture& texture) {
  const runtime::Storage& storage = place.allocation->storage;
  const cl_buffer_region region = {storage.offset + place.offset,
                                   std::size_t{texture.width} * texture.texel_bytes};
  const runtime::ClMemory buffer =
      region.origin == 0
          ? runtime::ClMemory::share(storage.buffer.handle())
          : runtime::ClMemory(clCreateSubBuffer(storage.buffer.handle(), 0,
                                                CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr));
  if (!buffer) return {};
  const cl_image_format format = image_format(texture.type);
  cl_image_desc shape = {};
  shape.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER;
  shape.image_width = texture.width;
  shape.buffer = buffer.get();
  return runtime::ClMemory(clCreateImage(runtime::current_device().context(), CL_MEM_READ_ONLY,
                                         &format, &shape, nullptr, nullptr));
}

runtime::ClMemory create_image(cl_context context, int dimensions, const cudaExtent& size,
                               unsigned type) {
  const cl_image_format format = image_format(type);
  cl_image_desc shape = {};
  shape.image_type = dimensions == 3 ? CL_MEM_OBJECT_IMAGE3D : CL_MEM_OBJECT_IMAGE2D;
  shape.image_width = size.width;
  shape.image_height = size.height;
  shape.image_depth = size.depth;
  return runtime::ClMemory(
      clCreateImage(context, CL_MEM_READ_ONLY, &format, &shape, nullptr, nullptr));
}

// Images are filled from tightly packed texels only. Those of the box, or none if there is no room.
std::optional<runtime::Region> packed(runtime::Queue& queue, const runtime::Region& from,
                                      const cudaExtent& box) {
  const bool rows_touch = box.width == from.row_pitch || box.height * box.depth == 1;
  if (rows_touch && (box.height * from.row_pitch == from.slice_pitch || box.depth == 1))
    return from;
  const runtime::Region to{runtime::scratch_of(queue, runtime::volume(box)), 0, nullptr, box.width,
                           box.width * box.height};
  if (to.buffer && enqueue_copy(queue.handle(), to, from, box) == CL_SUCCESS) return to;
  return std::nullopt;
}

} // namespace

std::unique_ptr<Image> Image::of(const Format& format, const cudaExtent& extent, unsigned flags,
                                 std::optional<unsigned> only_type) {
  const runtime::Capabilities& device = runtime::current_device().capabilities();
  // PoCL's images are slower than our own sampling.
  if (!device.images || device.quirks.vendor == runtime::Vendor::Pocl) return nullptr;
  if (flags & (cudaArrayLayered | cudaArrayCubemap)) return nullptr;
  auto image = std::make_unique<Image>();
  image->context_ = runtime::ClContext::share(runtime::current_device().context());
  image->samples_like_cuda_ = device.quirks.vendor == runtime::Vendor::Nvidia;
  image->dimensions_ = extent.depth ? 3 : 2;
  image->size_ = {extent.width, std::max<std::size_t>(extent.height, 1),
                  std::max<std::size_t>(extent.depth, 1)};
  image->texel_bytes_ = format.texel_bytes();
  for (const auto mode : {cudaReadModeElementType, cudaReadModeNormalizedFloat}) {
    if (mode == cudaReadModeNormalizedFloat &&
        (format.channel_bytes == 4 || format.kind == cudaChannelFormatKindFloat ||
         !image->samples_like_cuda_))
      continue;
    const unsigned type = cuport_texel_type(format.read_as(mode), format.channels);
    if (type != only_type.value_or(type)) continue;
    image->by_type_[type] =
        create_image(image->context_.get(), image->dimensions_, image->size_, type);
    if (!image->by_type_[type]) return nullptr;
  }
  return image;
}

bool Image::update(const void* texels, std::size_t row_pitch, const cudaPos& corner,
                   const cudaExtent& extent, runtime::Queue& queue) {
  const std::size_t texel = texel_bytes_, slice = row_pitch * size_.height;
  const runtime::Triple origin = {corner.x / texel, corner.y, corner.z};
  const runtime::Triple region = {(corner.x + extent.width + texel - 1) / texel - origin[0],
                                  extent.height, extent.depth};
  const runtime::Place place = runtime::find_place(texels);
  if (queue.device().context() != context_.get() || !place || !place.allocation->storage.buffer)
    return false;
  const runtime::Submission submission(queue);
  if (queue.device().capabilities().is_cpu) runtime::drain_at_exit();
  const runtime::Storage& storage = place.allocation->storage;
  const std::size_t start =
      storage.offset + place.offset + origin[2] * slice + origin[1] * row_pitch + origin[0] * texel;
  const auto from = packed(queue, {storage.buffer, start, nullptr, row_pitch, slice},
                           {region[0] * texel, region[1], region[2]});
  return from && std::ranges::all_of(by_type_, [&](const auto& typed) {
           return enqueue_copy_to_image(queue.handle(), typed.second.get(), *from, origin,
                                        region) == CL_SUCCESS;
         });
}

std::optional<ImageView> Image::view(const CuportTexture& texture, int dimensions) {
  const auto image = by_type_.find(texture.type);
  if (dimensions != dimensions_ || image == by_type_.end()) return std::nullopt;

  // A sampler has one address mode for all axes, and no colour for the border.
  const unsigned mode = texture.address_modes & 3;
  for (int axis = 1; axis < dimensions; ++axis) {
    if ((texture.address_modes >> 2 * axis & 3) != mode) return std::nullopt;
  }
  const bool coloured = std::ranges::any_of(texture.border, [](unsigned bits) { return bits; });
  if (mode == cudaAddressModeBorder && coloured) return std::nullopt;
  // OpenCL leaves the precision of filtering and of normalised coordinates to the device.
  if (texture.flags != 0 && !samples_like_cuda_) return std::nullopt;

  runtime::ClSampler& sampler = samplers_[texture.flags << 2 | mode];
  if (!sampler) {
    sampler = runtime::ClSampler(clCreateSampler(
        context_.get(), (texture.flags & kCuportNormalizedCoordinates) != 0, kAddressing.at(mode),
        texture.flags & kCuportLinearFilter ? CL_FILTER_LINEAR : CL_FILTER_NEAREST, nullptr));
  }
  if (!sampler) return std::nullopt;
  return ImageView{image->second.get(), sampler.get()};
}

// Takes the place of the allocation's owner, so that the images go just before their memory.
struct LinearImages::OfAllocation {
  std::shared_ptr<void> memory;
  std::map<std::array<std::uint64_t, 3>, runtime::ClMemory> images; // Null where none can be made.
};

std::optional<ImageView> LinearImages::view(const CuportTexture& texture) {
  const runtime::Capabilities& device = runtime::current_device().capabilities();
  const runtime::Place place = runtime::find_place(reinterpret_cast<const void*>(texture.texels));
  if (device.quirks.vendor != runtime::Vendor::Nvidia || texture.width == 0 ||
      !place.holds(std::size_t{texture.width} * texture.texel_bytes) ||
      place.allocation->kind != runtime::MemoryKind::Device || !place.allocation->storage.buffer)
    return std::nullopt;

  runtime::Storage& storage = place.allocation->storage;
  if (runtime::is_far(place.allocation->device, storage.offset + place.offset)) return std::nullopt;
  std::shared_ptr<OfAllocation> own = by_address_[storage.address].lock();
  if (!own) {
    std::erase_if(by_address_, [](const auto& entry) { return entry.second.expired(); });
    by_address_[storage.address] = own =
        std::make_shared<OfAllocation>(OfAllocation{storage.owner});
    storage.owner = own;
  }
  const std::array<std::uint64_t, 3> key = {texture.texels, texture.width, texture.type};
  if (!own->images.contains(key)) {
    if (own->images.size() == kMostViewsOfAllocation) return std::nullopt;
    own->images[key] = create_view(place, texture);
  }
  if (!sampler_) {
    sampler_ = runtime::ClSampler(clCreateSampler(runtime::current_device().context(), CL_FALSE,
                                                  CL_ADDRESS_NONE, CL_FILTER_NEAREST, nullptr));
  }
  if (!own->images[key] || !sampler_) return std::nullopt;
  return ImageView{own->images[key].get(), sampler_.get()};
}

} // namespace cuport::texture
