#include "runtime_shim/textures/array.h"

#include "runtime_shim/textures/device_state.h"

#include <cuda_runtime_api.h>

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
  static auto* const arrays = new std::map<cudaArray_const_t, std::weak_ptr<Array>>;
  return *arrays;
}

} // namespace

Array::Array(const cudaChannelFormatDesc& description, const cudaExtent& extent, unsigned flags)
    : description_(description), extent_(extent), flags_(flags), format_(Format::of(description)) {
  check_shape(extent, flags);
  const cudaError_t error = cudaMalloc(&texels_, row_bytes() * size().height * size().depth);
  require(error == cudaSuccess, error);
  image_ = Image::of(*this);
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

void Array::written(const cudaPos& corner, const cudaExtent& extent, cudaStream_t stream) {
  if (extent.width == 0 || extent.height == 0 || extent.depth == 0) return;
  if (image_ && !image_->update(*this, corner, extent, stream)) drop_image();
}

cudaArray_t allocate_array(const cudaChannelFormatDesc& description, const cudaExtent& extent,
                           unsigned flags) {
  DeviceState& state = device_state();
  auto array = std::make_shared<Array>(description, extent, flags);
  auto* const handle = reinterpret_cast<cudaArray_t>(array.get());
  all_arrays()[handle] = array;
  state.arrays.insert(std::move(array));
  return handle;
}

void free_array(cudaArray_t handle) {
  const std::shared_ptr<Array> array = find_array(handle);
  all_arrays().erase(handle);
  array->drop_image();
  device_state().arrays.erase(array);
  const cudaError_t error = cudaFree(array->texels());
  require(error == cudaSuccess, error);
}

std::shared_ptr<Array> find_array(cudaArray_const_t handle) {
  const auto found = all_arrays().find(handle);
  std::shared_ptr<Array> array = found == all_arrays().end() ? nullptr : found->second.lock();
  require(array != nullptr, cudaErrorInvalidResourceHandle);
  return array;
}

} // namespace cuport::texture
