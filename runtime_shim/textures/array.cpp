#include "runtime_shim/textures/array.h"

#include "runtime_shim/base/lock.h"
#include "runtime_shim/memory/synchronize.h"
#include "runtime_shim/queue/open_devices.h"
#include "support/never_destroyed.h"

#include <algorithm>

namespace cuport::texture {
namespace {

using runtime::require;

constexpr unsigned kKnownFlags =
    cudaArrayLayered | cudaArraySurfaceLoadStore | cudaArrayCubemap | cudaArrayTextureGather;

void check_shape(const cudaExtent& extent, unsigned flags) {
  const auto [width, height, depth] = extent;
  const bool layered = flags & cudaArrayLayered, cube = flags & cudaArrayCubemap;
  require(width > 0 && (flags & ~kKnownFlags) == 0);
  if (cube) require(width == height && depth % 6 == 0 && (layered || depth == 6));
  if (flags & cudaArrayTextureGather) require(height > 0 && depth == 0);
  if (layered || cube)
    require(depth > 0 && depth <= 2048 && std::max(width, height) <= 32768);
  else if (depth > 0)
    require(height > 0 && std::max({width, height, depth}) <= 16384);
  else
    require(width <= 131072 && height <= 65536);
}

bool fits(std::size_t start, std::size_t length, std::size_t room) {
  return start <= room && length <= room - start;
}

// Each device owns its arrays, but any of them may be named whatever the current device is.
std::map<cudaArray_const_t, std::weak_ptr<Array>>& all_arrays() {
  return support::never_destroyed<std::map<cudaArray_const_t, std::weak_ptr<Array>>>();
}

} // namespace

Array::Array(const cudaChannelFormatDesc& description, const cudaExtent& extent, unsigned flags)
    : description_(description), extent_(extent), flags_(flags), format_(Format::of(description)) {
  check_shape(extent, flags);
  const std::size_t bytes = row_bytes() * size().height * size().depth;
  texels_ = runtime::allocate_making_room(runtime::current_device(), bytes)->start;
  image_ = Image::of(format_, extent, flags);
}

cudaExtent Array::size() const {
  return {extent_.width, std::max<std::size_t>(extent_.height, 1),
          std::max<std::size_t>(extent_.depth, 1)};
}

runtime::Strided Array::box(const cudaPos& corner, const cudaExtent& extent) const {
  require(fits(corner.x, extent.width, row_bytes()) &&
          fits(corner.y, extent.height, size().height) &&
          fits(corner.z, extent.depth, size().depth));
  const std::size_t slice = row_bytes() * size().height;
  return {static_cast<char*>(texels_) + corner.z * slice + corner.y * row_bytes() + corner.x,
          row_bytes(), slice};
}

void Array::written(const cudaPos& corner, const cudaExtent& extent, runtime::Queue& queue) {
  if (extent.width == 0 || extent.height == 0 || extent.depth == 0) return;
  const runtime::ResourceLock lock(&queue.device()); // A library may hold the queue's scratch.
  if (image_ && !image_->update(texels_, row_bytes(), corner, extent, queue)) drop_image();
}

std::set<std::shared_ptr<Array>>& device_arrays() {
  return runtime::current_device().state<std::set<std::shared_ptr<Array>>>();
}

cudaArray_t allocate_array(const cudaChannelFormatDesc& description, const cudaExtent& extent,
                           unsigned flags) {
  auto& arrays = device_arrays();
  auto array = std::make_shared<Array>(description, extent, flags);
  auto* const handle = reinterpret_cast<cudaArray_t>(array.get());
  all_arrays()[handle] = array;
  arrays.insert(std::move(array));
  return handle;
}

void free_array(cudaArray_t handle) {
  const std::shared_ptr<Array> array = find_array(handle);
  all_arrays().erase(handle);
  array->drop_image();
  device_arrays().erase(array);
  runtime::free_allocation(runtime::freeable_at(array->texels()));
}

std::shared_ptr<Array> find_array(cudaArray_const_t handle) {
  const auto found = all_arrays().find(handle);
  std::shared_ptr<Array> array = found == all_arrays().end() ? nullptr : found->second.lock();
  require(array != nullptr, cudaErrorInvalidResourceHandle);
  return array;
}

} // namespace cuport::texture
