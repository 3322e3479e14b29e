#include "reference/run/ptx/instruction.h"

#include <cmath>
#include <sstream>

namespace cuport::reference::ptx {
namespace {

std::vector<std::string> pieces(std::string_view text, char separator) {
  std::istringstream stream(std::string(text) + separator);
  std::vector<std::string> all;
  for (std::string piece; std::getline(stream, piece, separator);) all.push_back(piece);
  return all;
}

struct RealFormat {
  std::string_view name;
  unsigned bits, exponent_bits, fraction_bits;
};

constexpr RealFormat kRealFormats[] = {{"f64", 64, 11, 52}, {"f32", 32, 8, 23}, {"tf32", 32, 8, 10},
                                       {"f16", 16, 5, 10},  {"bf16", 16, 8, 7}, {"e5m2", 8, 5, 2},
                                       {"e4m3", 8, 4, 3}};

} // namespace

Format::Format(std::string_view name) {
  if (name.size() > 2 && name.ends_with("x2")) {
    lanes = 2;
    name.remove_suffix(2);
  }
  for (const RealFormat& each : kRealFormats) {
    if (each.name != name) continue;
    bits = each.bits;
    exponent_bits = each.exponent_bits;
    fraction_bits = each.fraction_bits;
  }
  if (name == "pred") bits = 1;
  if (bits != 0 || name.size() < 2 || name.find_first_of("bus") != 0 ||
      name.find_first_not_of("0123456789", 1) != name.npos)
    return;
  bits = std::stoul(std::string(name.substr(1)));
  is_signed = name[0] == 's';
}

Exact Format::integer(Word from) const {
  const Exact value = low_bits(from, bits);
  return is_signed && value >> (bits - 1) != 0 ? value - (Exact{1} << bits) : value;
}

Exact Format::saturated(Exact value) const {
  const Exact end = Exact{1} << (is_signed ? bits - 1 : bits);
  return std::clamp<Exact>(value, is_signed ? -end : 0, end - 1);
}

Real Format::real(Word from) const {
  const Word packed = low_bits(from, bits) >> (bits - 1 - exponent_bits - fraction_bits);
  const Word fraction = low_bits(packed, fraction_bits), one = Word{1} << fraction_bits;
  const int field = static_cast<int>(low_bits(packed >> fraction_bits, exponent_bits));
  const int top = (1 << exponent_bits) - 1;
  Real magnitude = std::ldexp(static_cast<Real>(field == 0 ? fraction : one + fraction),
                              std::max(field, 1) - top / 2 - static_cast<int>(fraction_bits));
  // e4m3 has no infinity, and one NaN.
  if (field == top && (exponent_bits != 4 || fraction == one - 1))
    magnitude = fraction == 0 ? INFINITY : NAN;
  return (from >> (bits - 1) & 1) != 0 ? -magnitude : magnitude;
}

Word Format::rounded(Real value, char direction, bool stays_finite) const {
  const unsigned unused = bits - 1 - exponent_bits - fraction_bits;
  if (std::isnan(value)) return low_bits(~Word{0}, bits - 1) >> unused << unused;
  const bool is_negative = std::signbit(value);
  const int bias = (1 << (exponent_bits - 1)) - 1;
  const Word infinity =
      exponent_bits == 4 ? 0x7F : low_bits(~Word{0}, exponent_bits) << fraction_bits;
  const bool goes_out = direction == (is_negative ? 'm' : 'p');
  const bool is_nearest = direction == 'n' || direction == 'a';
  Word packed = infinity;
  if (std::isfinite(value)) {
    const int exponent = std::clamp(value == 0 ? -bias : std::ilogb(value), 1 - bias, bias + 2);
    const Real steps = std::min(
        std::ldexp(std::abs(value), static_cast<int>(fraction_bits) - exponent), Real{0x1p54});
    const Real whole = direction == 'n'   ? std::nearbyint(steps)
                       : direction == 'a' ? std::round(steps)
                       : goes_out         ? std::ceil(steps)
                                          : std::floor(steps);
    packed = (static_cast<Word>(exponent + bias - 1) << fraction_bits) + static_cast<Word>(whole);
    packed = std::min(packed, is_nearest || goes_out ? infinity : infinity - 1);
  }
  if (stays_finite) packed = std::min(packed, infinity - 1);
  return Word{is_negative} << (bits - 1) | packed << unused;
}

Word Format::flushed(Word from) const {
  const bool is_small = low_bits(from, bits - 1) >> (bits - 1 - exponent_bits) == 0;
  return is_small ? from & Word{1} << (bits - 1) : from;
}

Instruction::Instruction(std::string_view text) : selectors(pieces(text, ',')) {
  const std::vector<std::string> words = pieces(selectors[0], '.');
  selectors.erase(selectors.begin());
  name = words[0];
  for (std::size_t i = 1; i < words.size(); ++i) {
    const std::string& word = words[i];
    if (const Format format(word); format.bits != 0)
      types.push_back(format);
    else
      modifiers.push_back(word);
    if (std::ranges::count(pieces("rz rm rp rzi rmi rpi rna", ' '), word) != 0)
      direction = word == "rna" ? 'a' : word[1];
  }
#define CUPORT_FIND(names, function, modifiers)                                                    \
  if (std::ranges::count(pieces(names, ' '), name) != 0) meaning = function;
  CUPORT_COMPUTING_INSTRUCTIONS(CUPORT_FIND)
#undef CUPORT_FIND
}

} // namespace cuport::reference::ptx
