#include "runtime_shim/textures/device_state.h"

#include "runtime_shim/memory/synchronize.h"
#include "runtime_shim/queue/enqueue.h"

namespace cuport::texture {
namespace {

constexpr std::size_t kDescriptorsAtOnce = 1024;

// texture.cl reads a descriptor as three quads of words.
static_assert(sizeof(CuportTexture) == 48 && offsetof(CuportTexture, type) == 12 &&
              offsetof(CuportTexture, height) == 16 && offsetof(CuportTexture, border) == 32);

// Reads as zero everywhere.
CuportTexture unbound_descriptor() {
  CuportTexture descriptor = {};
  descriptor.address_modes = cudaAddressModeBorder * 0b010101;
  return descriptor;
}

} // namespace

// A launch may call this, so it waits without giving up the runtime's lock.
Handle Descriptors::handle_of(const CuportTexture& descriptor) {
  static_assert(std::has_unique_object_representations_v<CuportTexture>);
  std::string content(reinterpret_cast<const char*>(&descriptor), sizeof descriptor);
  if (const auto known = by_content_.find(content); known != by_content_.end())
    return known->second;

  runtime::Device& device = runtime::current_device();
  if (room_ == 0) {
    next_ = runtime::allocate_making_room(device, kDescriptorsAtOnce * sizeof descriptor)->start;
    room_ = kDescriptorsAtOnce;
  }
  const auto [allocation, offset] = runtime::find_place(next_);
  const runtime::Storage& storage = allocation->storage;
  runtime::write_now(device, storage.buffer, storage.offset + offset, sizeof descriptor,
                     &descriptor);
  const auto handle = reinterpret_cast<Handle>(next_);
  next_ += sizeof descriptor;
  --room_;
  return by_content_[std::move(content)] = handle;
}

std::optional<ImageView> image_of(Handle handle, int dimensions, std::size_t threads,
                                  runtime::Queue& queue) {
  DeviceState& state = device_state();
  const auto found = state.textures.find(handle);
  if (found == state.textures.end()) return std::nullopt;
  const Texture& texture = found->second;
  if (dimensions == 1 && texture.resource.description.resType == cudaResourceTypeLinear)
    return state.linear_images.view(texture.descriptor);
  if (dimensions == 2 && texture.resource.description.resType == cudaResourceTypePitch2D)
    return queue.device().state<PitchedImages>().view(Texture(texture), threads, queue);
  const std::shared_ptr<Array> array = texture.resource.array.lock();
  if (!array || !array->image()) return std::nullopt;
  return array->image()->view(texture.descriptor, dimensions);
}

// Programs change a reference's settings after they have bound it, so these are read only now.
Handle bound_handle(const void* reference) {
  DeviceState& state = device_state();
  const auto found = state.bindings.find(reference);
  if (found == state.bindings.end()) return state.descriptors.handle_of(unbound_descriptor());
  const auto& [resource, is_surface] = found->second;
  if (is_surface) return state.descriptors.handle_of(resource.layout);
  const Texture texture = Texture::of(resource, *static_cast<const textureReference*>(reference));
  const Handle handle = state.descriptors.handle_of(texture.descriptor);
  state.textures[handle] = texture;
  return handle;
}

} // namespace cuport::texture
