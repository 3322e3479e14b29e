// The formats that a texel may have.
#pragma once

#include <cuport/texture/descriptor.h>
#include <texture_types.h>

namespace cuport::texture {

struct Format {
  cudaChannelFormatKind kind = cudaChannelFormatKindNone;
  unsigned channels = 0;
  unsigned channel_bytes = 0;

  // Throws cudaErrorInvalidChannelDescriptor unless it has 1, 2 or 4 equal channels.
  static Format of(const cudaChannelFormatDesc& description);

  unsigned texel_bytes() const { return channels * channel_bytes; }
  // Throws cudaErrorInvalidNormSetting if the channels cannot be read so.
  CuportChannel read_as(cudaTextureReadMode mode) const;

  bool operator==(const Format&) const = default;
};

inline bool gives_floats(CuportChannel channel) { return channel >= kCuportFloat32; }

} // namespace cuport::texture
