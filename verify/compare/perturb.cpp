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
  const double share = kind == Kind::InexactFar ? 1 : kShare;
  const double units = std::ldexp(rule.usual_relative(format) / share, static_cast<int>(fraction));
  const std::uint64_t reach = kind == Kind::Inexact ? 1 : std::max<std::uint64_t>(1, units);
  const std::uint64_t salt = mixed(seed + 1);
  const bool is_inexact = kind != Kind::Everything;
  std::uint64_t greatest = 0;
  const auto move_all = [&]<class Word>(Word word) {
    for (std::size_t at = 0; at + sizeof word <= bytes.size(); at += sizeof word) {
      std::memcpy(&word, &bytes[at], sizeof word);
      const std::uint64_t bits = word, magnitude = bits & ~sign;
      if (magnitude < least + reach || magnitude + reach >= infinity) continue;
      greatest = std::max(greatest, magnitude);
      if (is_inexact && (bits & low_bits) == 0) continue;
      const std::uint64_t random = mixed(salt + (is_inexact ? bits : (offset + at) ^ bits << 24));
      const std::uint64_t step = reach - ((random >> 32) * (reach / 2) >> 32);
      word = static_cast<Word>(bits - step + 2 * step * (random & 1));
      std::memcpy(&bytes[at], &word, sizeof word);
    }
  };
  if (format.size == 2) move_all(std::uint16_t{});
  if (format.size == 4) move_all(std::uint32_t{});
  if (format.size == 8) move_all(std::uint64_t{});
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
