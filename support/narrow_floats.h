// Half precision and bfloat16 on the host, as bits.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

namespace cuport::support {

struct NarrowFloat {
  int fraction_bits;

  double value_of(std::uint16_t bits) const {
    const int one = 1 << fraction_bits, fraction = bits % one, exponent = (bits & 0x7fff) / one;
    double size = std::ldexp(exponent == 0 ? fraction : one + fraction,
                             std::max(exponent, 1) - bias() - fraction_bits);
    if (exponent > 2 * bias())
      size = fraction == 0 ? std::numeric_limits<double>::infinity() : std::nan("");
    return bits >> 15 != 0 ? -size : size;
  }

  // Rounds to the nearest, and a tie to even.
  std::uint16_t bits_of(double value) const {
    if (std::isnan(value)) return 0x7fff;
    const int exponent = std::clamp(std::ilogb(value), 1 - bias(), bias() + 1);
    // A fraction that rounds up to two carries into the exponent, as it should.
    const double bits = std::nearbyint(std::ldexp(std::abs(value), fraction_bits - exponent)) +
                        std::ldexp(exponent + bias() - 1, fraction_bits);
    const double infinity = std::ldexp(2 * bias() + 1, fraction_bits);
    return static_cast<int>(std::min(bits, infinity)) | (std::signbit(value) ? 0x8000 : 0);
  }

private:
  int bias() const { return (1 << (14 - fraction_bits)) - 1; }
};

constexpr NarrowFloat kHalf = {10}, kBfloat16 = {7};

} // namespace cuport::support
