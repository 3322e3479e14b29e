// OpenCL images, through which kernels reach the device's texture units.
//
// A texture's own memory stays the truth, so any kernel can fall back on it.
#pragma once

#include "runtime_shim/commands/transfer.h"
#include "runtime_shim/textures/format.h"
#include "runtime_shim/textures/hooks.h"

#include <map>
#include <memory>

namespace cuport::texture {

class Array;

// A copy of an array.
class Image {
public:
  // Null if the current device has no use, or no room, for an image of this array.
  static std::unique_ptr<Image> of(const Array& array);

  // Copies a box of the array, as Array::box takes it. False if the image is now out of date.
  bool update(const Array& array, const cudaPos& corner, const cudaExtent& extent,
              cudaStream_t stream);

  // None unless sampling gives what the software would for this texture.
  std::optional<ImageView> view(const CuportTexture& texture, int dimensions);

private:
  runtime::ClContext context_;
  bool samples_like_cuda_ = false;
  int dimensions_ = 0;
  // OpenCL fixes the read mode with the image, so small integers need one image for each mode.
  std::map<unsigned, runtime::ClMemory> by_type_;
  std::map<unsigned, runtime::ClSampler> samplers_;
};

// Images that are views of linear memory. Each lives as long as that memory, and no longer.
class LinearImages {
public:
  // None unless reading it gives what the software would for this texture, and is faster.
  std::optional<ImageView> view(const CuportTexture& texture);

private:
  struct OfAllocation;

  std::map<const void*, std::weak_ptr<OfAllocation>> by_address_;
  runtime::ClSampler sampler_; // Not used by kernels, but every image parameter comes with one.
};

} // namespace cuport::texture
