// OpenCL images, through which kernels reach the device's texture units.
//
// A texture's own memory stays the truth, so any kernel can fall back on it.
#pragma once

#include "runtime_shim/queue/queue.h"
#include "runtime_shim/textures/format.h"

#include <map>
#include <memory>
#include <optional>

namespace cuport::texture {

struct ImageView {
  cl_mem image = nullptr;
  cl_sampler sampler = nullptr;
};

// A copy of an array, or of pitched memory.
class Image {
public:
  // Null if the current device has no use, or no room, for an image of such an array.
  // With a type from cuport_texel_type, it can be read only as that.
  static std::unique_ptr<Image> of(const Format& format, const cudaExtent& extent, unsigned flags,
                                   std::optional<unsigned> only_type = std::nullopt);

  // Copies a box of the array, as Array::box takes it. False if the image is now out of date.
  bool update(const void* texels, std::size_t row_pitch, const cudaPos& corner,
              const cudaExtent& extent, runtime::Queue& queue);

  // None unless sampling gives what the software would for this texture.
  std::optional<ImageView> view(const CuportTexture& texture, int dimensions);

private:
  runtime::ClContext context_;
  bool samples_like_cuda_ = false;
  int dimensions_ = 0;
  cudaExtent size_ = {}; // In texels.
  std::size_t texel_bytes_ = 0;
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
