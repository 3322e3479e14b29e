#include "verify/compare/layout/scalar.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>

namespace cuport::compare {
namespace {

using module::TypeKind;

double half_value(std::uint64_t bits) {
  const int exponent = static_cast<int>(bits >> 10 & 31);
  const auto fraction = static_cast<double>(bits & 1023);
  double value =
      exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
  if (exponent == 31) value = fraction == 0 ? HUGE_VAL : std::nan("");
  return (bits & 0x8000) != 0 ? -value : value;
}

std::int64_t extended(std::uint64_t bits, unsigned size) {
  const unsigned unused = 64 - 8 * size;
  return static_cast<std::int64_t>(bits << unused) >> unused;
}

template <class... Arguments> std::string printed(Arguments... arguments) {
  std::array<char, 40> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), arguments...).ptr};
}

} // namespace

double Format::value_of(std::uint64_t bits) const {
  switch (kind) {
  case TypeKind::Float:
    return size == 8 ? std::bit_cast<double>(bits)
                     : std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  case TypeKind::Half: return half_value(bits);
  case TypeKind::BFloat16: return std::bit_cast<float>(static_cast<std::uint32_t>(bits << 16));
  case TypeKind::Signed: return static_cast<double>(extended(bits, size));
  default: return static_cast<double>(bits);
  }
}

double Format::smallest_normal() const {
  if (kind == TypeKind::Half) return 0x1p-14;
  return size == 8 ? std::numeric_limits<double>::min() : std::numeric_limits<float>::min();
}

unsigned Format::fraction_bits() const {
  if (size == 2) return kind == TypeKind::Half ? 10 : 7;
  return size == 4 ? 23 : 52;
}

bool Format::is_normal(std::uint64_t bits) const {
  const std::uint64_t all = (std::uint64_t{1} << (8 * size - 1 - fraction_bits())) - 1;
  const std::uint64_t exponent = bits >> fraction_bits() & all;
  return exponent != 0 && exponent != all;
}

std::string Format::name() const {
  switch (kind) {
  case TypeKind::Bool: return "bool";
  case TypeKind::Signed: return "int" + std::to_string(8 * size);
  case TypeKind::Unsigned: return "uint" + std::to_string(8 * size);
  case TypeKind::Half: return "half";
  case TypeKind::BFloat16: return "bfloat16";
  case TypeKind::Float: return size == 4 ? "float" : "double";
  case TypeKind::Pointer: return "pointer";
  default: return "byte";
  }
}

std::string Format::text_of(std::uint64_t bits) const {
  if (kind == TypeKind::Signed) return printed(extended(bits, size));
  if (kind == TypeKind::Pointer || kind == TypeKind::Void) return "0x" + printed(bits, 16);
  if (!is_real()) return printed(bits);
  const double value = value_of(bits);
  if (std::isnan(value)) return "NaN";
  return size == 8 ? printed(value) : printed(static_cast<float>(value));
}

std::uint64_t bits_at(const recording::Contents& contents, std::uint64_t offset, unsigned size) {
  using recording::kChunkSize;
  std::uint64_t bits = 0;
  if (offset / kChunkSize >= contents.chunks.size()) return bits;
  const std::span<const std::byte> chunk = contents.chunks[offset / kChunkSize]->bytes();
  const std::size_t at = offset % kChunkSize;
  if (at + 8 <= chunk.size()) {
    std::memcpy(&bits, &chunk[at], 8);
    return size == 8 ? bits : bits & ((std::uint64_t{1} << 8 * size) - 1);
  }
  if (at >= chunk.size()) return bits;
  const std::size_t here = std::min<std::size_t>(size, chunk.size() - at);
  std::memcpy(&bits, &chunk[at], here);
  return here == size ? bits : bits | bits_at(contents, offset + here, size - here) << 8 * here;
}

double Rule::usual_relative(Format format) const {
  if (format == kBFloat16) return 8e-3; // One unit in the last place.
  if (format == kDouble) return accumulates ? 1e-11 : 1e-12;
  if (format == kHalf || is_coarse) return 2e-3;
  return accumulates ? 1e-4 : 1e-5;
}

bool Rule::agree(Format format, std::uint64_t expected, std::uint64_t got, double allowance) const {
  if (expected == got || !format.is_real()) return expected == got;
  const double a = format.value_of(expected), b = format.value_of(got);
  if (!std::isfinite(a) || !std::isfinite(b)) return a == b || (std::isnan(a) && std::isnan(b));
  const double error = std::abs(a - b);
  if (error <= relative(format) * std::abs(a) + asked.absolute + allowance) return true;
  const double normal = format.smallest_normal();
  if (error >= normal || !allows_for_rounding(format)) return false;
  // Subnormal numbers have fewer digits, and math libraries may flush them to zero.
  return error <= std::ldexp(normal, 1 - static_cast<int>(format.fraction_bits())) ||
         (format != kHalf && (a == 0 || b == 0));
}

} // namespace cuport::compare
