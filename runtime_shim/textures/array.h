// CUDA's arrays: ordinary device memory with tightly packed rows, and often an image of it too.
#pragma once

#include "runtime_shim/memory/allocation.h"
#include "runtime_shim/textures/format.h"
#include "runtime_shim/textures/image.h"

#include <memory>
#include <set>

namespace cuport::texture {

class Array {
public:
  // On the current device. Throws if the shape and the flags do not go together.
  Array(const cudaChannelFormatDesc& description, const cudaExtent& extent, unsigned flags);

  // As the program gave them: a height or depth of zero means that the axis does not exist.
  const cudaChannelFormatDesc& description() const { return description_; }
  const cudaExtent& extent() const { return extent_; }
  unsigned flags() const { return flags_; }

  const Format& format() const { return format_; }
  // In texels, with at least 1 on each axis.
  cudaExtent size() const;
  std::size_t row_bytes() const { return extent_.width * format_.texel_bytes(); }
  void* texels() const { return texels_; }

  // A box of the array, whose x and width are in bytes. Throws unless it lies inside.
  runtime::Strided box(const cudaPos& corner, const cudaExtent& extent) const;
  // Call after a write to such a box has been put in the stream.
  void written(const cudaPos& corner, const cudaExtent& extent, runtime::Queue& queue);
  // Call once kernels may write to the array, which its image would not notice.
  void drop_image() { image_.reset(); }
  Image* image() { return image_.get(); }

private:
  cudaChannelFormatDesc description_;
  cudaExtent extent_;
  unsigned flags_;
  Format format_;
  void* texels_ = nullptr; // Freed by free_array, or with everything else when the device is reset.
  std::unique_ptr<Image> image_;
};

// Those of the current device.
std::set<std::shared_ptr<Array>>& device_arrays();

cudaArray_t allocate_array(const cudaChannelFormatDesc& description, const cudaExtent& extent,
                           unsigned flags);
void free_array(cudaArray_t handle);
// Throws cudaErrorInvalidResourceHandle unless the array is alive.
std::shared_ptr<Array> find_array(cudaArray_const_t handle);

} // namespace cuport::texture
