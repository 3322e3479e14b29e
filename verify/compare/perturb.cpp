#include "verify/compare/perturb.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace cuport::compare {
namespace {

std::uint64_t mixed(std::uint64_t value) {
  value = (value ^ value >> 32) * 0xD6E8FEB86659FD93;
  value = (value ^ value >> 32) * 0xD6E8FEB86659FD93;
  return value ^ value >> 32;
}

} // namespace

void Perturbation::move(Format format, std::uint64_t offset, std::span<std::byte> bytes) {
  const unsigned fraction = format.fraction_bits();
  const std::uint64_t sign = std::uint64_t{1} << (8 * format.size - 1);
  const std::uint64_t least = std::uint64_t{1} << fraction, infinity = sign - least;
  const std::uint64_t low_bits = (least - 1) >> std::min(8U, fraction / 2);
  const double units = std::ldexp(rule.usual_relative(format) / kShare, static_cast<int>(fraction));
  const std::uint64_t reach = kind == Kind::Inexact ? 1 : std::max<std::uint64_t>(1, units);
  const std::uint64_t salt = mixed(seed + 1);
  std::uint64_t greatest = 0;
  for (std::size_t at = 0; at + format.size <= bytes.size(); at += format.size) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &bytes[at], format.size);
    const std::uint64_t magnitude = bits & ~sign;
    if (magnitude < least + reach || magnitude + reach >= infinity) continue;
    greatest = std::max(greatest, magnitude);
    if (kind == Kind::Inexact && (bits & low_bits) == 0) continue;
    const std::uint64_t random =
        mixed(salt + (kind == Kind::Inexact ? bits : (offset + at) ^ bits << 24));
    const std::uint64_t step = reach - ((random >> 32) * (reach / 2) >> 32);
    bits = (random & 1) != 0 ? bits + step : bits - step;
    std::memcpy(&bytes[at], &bits, format.size);
  }
  largest = std::max(largest, format.value_of(greatest));
}

void Perturbation::apply(const Layout& layout, std::uint64_t offset, std::span<std::byte> bytes) {
  const std::uint64_t end = offset + bytes.size();
  for (std::uint64_t at = offset; at < end;) {
    const Scalar scalar = layout.input_at(at);
    const std::uint64_t stop = std::min(scalar.run_end, end);
    // A scalar that began in the piece before is left alone, with the rest of its run.
    if (scalar.format.is_real() && scalar.guesses == 0 && scalar.offset == at)
      move(scalar.format, at, bytes.subspan(at - offset, stop - at));
    at = stop;
  }
}

} // namespace cuport::compare
