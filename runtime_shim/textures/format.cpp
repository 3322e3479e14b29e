#include "runtime_shim/textures/format.h"

#include "runtime_shim/base/error.h"

namespace cuport::texture {

using runtime::require;

Format Format::of(const cudaChannelFormatDesc& description) {
  const auto [x, y, z, w, kind] = description;
  const bool is_integer =
      kind == cudaChannelFormatKindSigned || kind == cudaChannelFormatKindUnsigned;
  const bool known_channel =
      (is_integer && x == 8) ||
      ((is_integer || kind == cudaChannelFormatKindFloat) && (x == 16 || x == 32));
  const bool known_count = z == w && (z == 0 ? y == 0 || y == x : y == x && z == x);
  require(known_channel && known_count, cudaErrorInvalidChannelDescriptor);
  return {kind, z ? 4U : y ? 2U : 1U, static_cast<unsigned>(x) / 8};
}

CuportChannel Format::read_as(cudaTextureReadMode mode) const {
  const bool fractions = mode == cudaReadModeNormalizedFloat;
  require(!fractions || channel_bytes < 4, cudaErrorInvalidNormSetting);
  if (kind == cudaChannelFormatKindFloat)
    return channel_bytes == 2 ? kCuportFloat16 : kCuportFloat32;
  const bool is_signed = kind == cudaChannelFormatKindSigned;
  const CuportChannel narrowest =
      fractions ? (is_signed ? kCuportSignedFraction8 : kCuportUnsignedFraction8)
                : (is_signed ? kCuportSigned8 : kCuportUnsigned8);
  return static_cast<CuportChannel>(narrowest + channel_bytes / 2);
}

} // namespace cuport::texture
