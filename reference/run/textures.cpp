// Textures and surfaces, with the precision of NVIDIA's hardware as docs/device-library.md states
// it. A handle is the address of the descriptor that the shim has made.
#include "reference/library/abi.h"

#include <cuport/texture/descriptor.h>
#include <texture_types.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>

namespace {

using Channels = std::array<unsigned, 4>;
using Index = std::int64_t;

constexpr Index kBorder = -1;
constexpr int kWhole = 256; // Weights are counted in parts of this.

template <class T> T load(const std::byte* texel, unsigned channel) {
  T value;
  std::memcpy(&value, texel + channel * sizeof value, sizeof value);
  return value;
}

template <class T> unsigned fraction(const std::byte* texel, unsigned channel) {
  const float value = load<T>(texel, channel);
  return std::bit_cast<unsigned>(std::max(value / std::numeric_limits<T>::max(), -1.0F));
}

unsigned read_channel(CuportChannel kind, const std::byte* texel, unsigned channel) {
  switch (kind) {
  case kCuportSigned8: return load<std::int8_t>(texel, channel);
  case kCuportSigned16: return load<std::int16_t>(texel, channel);
  case kCuportUnsigned8: return load<std::uint8_t>(texel, channel);
  case kCuportUnsigned16: return load<std::uint16_t>(texel, channel);
  case kCuportFloat16:
    return std::bit_cast<unsigned>(cuport_reference_widen(10, load<std::uint16_t>(texel, channel)));
  case kCuportSignedFraction8: return fraction<std::int8_t>(texel, channel);
  case kCuportSignedFraction16: return fraction<std::int16_t>(texel, channel);
  case kCuportUnsignedFraction8: return fraction<std::uint8_t>(texel, channel);
  case kCuportUnsignedFraction16: return fraction<std::uint16_t>(texel, channel);
  default: return load<unsigned>(texel, channel);
  }
}

// The two texels beside a coordinate, and the weight of the second.
struct Between {
  std::array<Index, 2> at;
  int weight;
};

class Axis {
public:
  Axis(const CuportTexture& texture, int axis)
      : size_(axis == 0   ? texture.width
              : axis == 1 ? texture.height
                          : texture.depth),
        mode_(texture.address_modes >> 2 * axis & 3),
        is_normalized_(texture.flags & kCuportNormalizedCoordinates) {}

  Index nearest(float x) const { return inside(static_cast<Index>(std::floor(in_texels(x)))); }

  Between between(float x) const {
    const auto parts = static_cast<Index>(std::floor((in_texels(x) - 0.5) * kWhole + 0.5));
    const bool is_held = mode_ == cudaAddressModeClamp && (parts < 0 || parts >> 8 >= size_ - 1);
    return {{inside(parts >> 8), inside((parts >> 8) + 1)},
            is_held ? 0 : static_cast<int>(parts & 255)};
  }

private:
  bool repeats() const { return mode_ == cudaAddressModeWrap || mode_ == cudaAddressModeMirror; }

  double in_texels(float x) const {
    double exact = is_normalized_ && repeats() ? std::fmod(x, 2) : x;
    if (std::isnan(exact)) exact = 0;
    if (is_normalized_) {
      const double steps = size_ > 8192 ? 0x1p25 : 0x1p21;
      exact = std::floor(exact * steps) / steps * static_cast<double>(size_);
    }
    return std::clamp(exact, -0x1p40, 0x1p40);
  }

  Index inside(Index index) const {
    if (index >= 0 && index < size_) return index;
    if (mode_ == cudaAddressModeBorder || size_ == 0) return kBorder;
    if (!repeats()) return index < 0 ? 0 : size_ - 1;
    const Index period = mode_ == cudaAddressModeWrap ? size_ : 2 * size_;
    index = (index % period + period) % period;
    return index < size_ ? index : period - 1 - index;
  }

  Index size_;
  unsigned mode_;
  bool is_normalized_;
};

class Texture {
public:
  explicit Texture(cuport_abi::Word handle)
      : facts_(*reinterpret_cast<const CuportTexture*>(handle)) {}

  const CuportTexture& facts() const { return facts_; }

  std::byte* row(Index y, Index z) const {
    return reinterpret_cast<std::byte*>(facts_.texels) + (z * facts_.height + y) * facts_.row_pitch;
  }

  Channels texel(Index x, Index y, Index z) const {
    Channels channels = {};
    if (x == kBorder || y == kBorder || z == kBorder) return std::to_array(facts_.border);
    for (unsigned channel = 0; channel < facts_.type >> 4U; ++channel)
      channels[channel] = read_channel(kind(), row(y, z) + x * facts_.texel_bytes, channel);
    return channels;
  }

  Channels in_layer(float x, float y, unsigned layer) const {
    const Index z = std::min(layer, facts_.depth - 1);
    return is_filtered() ? filter(x, y, {{z, z}, 0})
                         : texel(axis(0).nearest(x), axis(1).nearest(y), z);
  }

  Channels in_volume(float x, float y, float z) const {
    return is_filtered() ? filter(x, y, axis(2).between(z))
                         : texel(axis(0).nearest(x), axis(1).nearest(y), axis(2).nearest(z));
  }

  // The largest coordinate picks the face, and the other two the place on it.
  Channels on_cube(float x, float y, float z, unsigned layer) const {
    struct Face {
      float major, s, t;
    };
    const Face faces[] = {{x, -z, -y}, {-x, z, -y}, {y, x, z},
                          {-y, x, -z}, {z, x, -y},  {-z, -x, -y}};
    unsigned face = 0;
    for (unsigned other = 1; other < 6; ++other)
      if (faces[other].major >= faces[face].major) face = other;
    const auto [major, s, t] = faces[face];
    const float width = facts_.flags & kCuportNormalizedCoordinates ? 1 : facts_.width;
    return in_layer((s / major + 1) * width / 2, (t / major + 1) * width / 2,
                    6 * std::min(layer, facts_.depth / 6 - 1) + face);
  }

  Channels gather(float x, float y, unsigned channel) const {
    const auto [left, right] = axis(0).between(x).at;
    const auto [top, bottom] = axis(1).between(y).at;
    channel = std::min(channel, 3U);
    return {texel(left, bottom, 0)[channel], texel(right, bottom, 0)[channel],
            texel(right, top, 0)[channel], texel(left, top, 0)[channel]};
  }

private:
  CuportChannel kind() const { return static_cast<CuportChannel>(facts_.type & 15); }
  bool is_filtered() const { return facts_.flags & kCuportLinearFilter; }
  Axis axis(int which) const { return {facts_, which}; }

  // The whole weight is split by slice, then by column, then by row, and each share is rounded.
  Channels filter(float x, float y, const Between& slices) const {
    const Between columns = axis(0).between(x), rows = axis(1).between(y);
    const auto share = [](int whole, int weight) { return (whole * weight + kWhole / 2) / kWhole; };
    Channels result = {};
    for (unsigned channel = 0; channel < 4; ++channel) {
      float sum = 0;
      for (int slice = 0; slice < 2; ++slice) {
        const int whole = slice == 0 ? kWhole - slices.weight : slices.weight;
        const int right = share(whole, columns.weight), left = whole - right;
        const int top_left = share(left, kWhole - rows.weight),
                  bottom_right = share(right, rows.weight);
        const std::array weights = {top_left, right - bottom_right, left - top_left, bottom_right};
        std::array<float, 4> values = {};
        for (int corner = 0; corner < 4; ++corner)
          if (weights[corner] != 0)
            values[corner] =
                stored(columns.at[corner % 2], rows.at[corner / 2], slices.at[slice], channel);
        if (kind() == kCuportFloat16) line_up(values);
        for (int corner = 0; corner < 4; ++corner)
          sum = std::fma(values[corner], static_cast<float>(weights[corner]) / kWhole, sum);
      }
      result[channel] = std::bit_cast<unsigned>(rounded(sum));
    }
    return result;
  }

  // What stands for 1 in a fraction, or 0 in a real number.
  int unit() const {
    switch (kind()) {
    case kCuportSignedFraction8: return INT8_MAX;
    case kCuportSignedFraction16: return INT16_MAX;
    case kCuportUnsignedFraction8: return UINT8_MAX;
    case kCuportUnsignedFraction16: return UINT16_MAX;
    default: return 0;
    }
  }

  // A fraction counts as its numerator, even the one below -1.
  float stored(Index x, Index y, Index z, unsigned channel) const {
    const auto value = std::bit_cast<float>(texel(x, y, z)[channel]);
    if (unit() == 0) return value;
    if (value != -1 || x == kBorder || y == kBorder || z == kBorder)
      return std::rint(value * static_cast<float>(unit()));
    const std::byte* const at = row(y, z) + x * facts_.texel_bytes;
    return unit() == INT8_MAX ? load<std::int8_t>(at, channel) : load<std::int16_t>(at, channel);
  }

  static int exponent_as_half(float value) { return std::clamp(std::ilogb(value), -14, 15); }

  // Halves are added in fixed point, with four more bits than the largest of them has.
  static void line_up(std::array<float, 4>& halves) {
    const int places = 14 - exponent_as_half(std::ranges::max(halves, {}, exponent_as_half));
    for (float& value : halves) value = std::ldexp(std::trunc(std::ldexp(value, places)), -places);
  }

  // What is narrower than a float is filtered to 16 bits.
  float rounded(float sum) const {
    if (kind() == kCuportFloat32) return sum;
    if (kind() == kCuportFloat16) {
      const int places = 10 - exponent_as_half(sum);
      return std::ldexp(std::round(std::ldexp(sum, places)), -places);
    }
    const double parts = static_cast<double>(sum) * kWhole;
    const double full = unit() == INT8_MAX || unit() == INT16_MAX ? INT16_MAX : UINT16_MAX;
    // Signed bytes are stretched by 1/128 and 1/32768, which is not quite to scale.
    const double steps =
        unit() == INT8_MAX
            ? parts + std::floor((std::floor(parts / 16) + std::floor(parts / 4096)) / 8 + 0.5)
            : std::floor(parts * (full / unit()) / kWhole + 0.5);
    return static_cast<float>(std::max(steps, -full)) / static_cast<float>(full);
  }

  const CuportTexture& facts_;
};

Channels sample(const Texture& texture, cuport_abi::Sampling how, float x, float y, float z,
                unsigned choice) {
  switch (how) {
  case cuport_abi::Sampling::Layer: return texture.in_layer(x, y, choice);
  case cuport_abi::Sampling::Volume: return texture.in_volume(x, y, z);
  case cuport_abi::Sampling::Cube: return texture.on_cube(x, y, z, choice);
  default: return texture.gather(x, y, choice);
  }
}

} // namespace

void cuport_reference_fetch(cuport_abi::Word handle, int x, unsigned* channels) {
  const Texture texture(handle);
  const bool is_inside = static_cast<unsigned>(x) < texture.facts().width;
  std::ranges::copy(is_inside ? texture.texel(x, 0, 0) : Channels{}, channels);
}

void cuport_reference_sample(cuport_abi::Word handle, cuport_abi::Sampling how, float x, float y,
                             float z, int choice, unsigned* channels) {
  std::ranges::copy(sample(Texture(handle), how, x, y, z, choice), channels);
}

cuport_abi::Word cuport_reference_surface(cuport_abi::Word handle, int x, int y, int z, int size,
                                          bool clamps) {
  const Texture surface(handle);
  const CuportTexture& facts = surface.facts();
  const std::array<Index, 3> last = {Index{facts.width} * facts.texel_bytes - size,
                                     Index{facts.height} - 1, Index{facts.depth} - 1};
  std::array<Index, 3> at = {x, y, z};
  for (int axis = 0; axis < 3; ++axis) {
    if (clamps) at[axis] = std::max<Index>(std::min(at[axis], last[axis]), 0);
    if (at[axis] < 0 || at[axis] > last[axis]) return 0;
  }
  return reinterpret_cast<cuport_abi::Word>(surface.row(at[1], at[2]) + at[0] / size * size);
}
