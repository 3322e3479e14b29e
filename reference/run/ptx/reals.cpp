// The meanings of PTX's floating-point instructions, comparisons and conversions. An approximation
// gets the exact value, rounded.
#include "reference/run/ptx/instruction.h"

#include <cfenv>
#include <cmath>

namespace cuport::reference::ptx {
namespace {

bool flushes(const Instruction& instruction, const Format& type) {
  if (!instruction.has("ftz")) return false;
  if (!instruction.is("cvt")) return type.bits != 64 || instruction.has("approx");
  // In a conversion it is only about floats, and one to a half ignores it.
  return type.bits == 32 && instruction.type().exponent_bits != 5;
}

Real source(const Instruction& instruction, const Format& type, Word bits) {
  if (!type.is_real()) return static_cast<Real>(type.integer(bits));
  return type.real(flushes(instruction, type) ? type.flushed(bits) : bits);
}

Word result(const Instruction& instruction, Real value) {
  const Format& type = instruction.type();
  if (instruction.has("sat")) value = value > 0 ? std::min<Real>(value, 1) : 0;
  if (instruction.has("relu") && value <= 0) value = 0;
  const Word bits = type.rounded(value, instruction.direction, instruction.has("satfinite"));
  if (!flushes(instruction, type)) return bits;
  if (instruction.is("cvt")) return type.flushed(bits);
  // Arithmetic rounds as if exponents had no lower limit, which is how twice the value rounds.
  const Real unbounded = type.real(type.rounded(2 * value, instruction.direction)) / 2;
  const Word least = Word{1} << type.fraction_bits;
  return std::abs(unbounded) < type.real(least) ? type.rounded(value * 0) : bits;
}

// Real has 11 bits more than a double. With an odd last bit for whatever is lost beyond them,
// rounding again gives what one rounding would have.
template <class Operation> Real rounded_to_odd(char direction, const Operation& operation) {
  const auto towards = [&](int mode) {
    std::fesetround(mode);
    const volatile Real value = operation();
    std::fesetround(FE_TONEAREST);
    return Real{value};
  };
  const Real below = towards(FE_DOWNWARD), above = towards(FE_UPWARD);
  if (below == above || std::isnan(below)) return direction == 'm' ? below : above; // Zero's sign.
  int exponent = 0;
  return std::fmod(std::ldexp(std::frexp(below, &exponent), 64), 2) != 0 ? below : above;
}

Real real_extreme(const Instruction& instruction, Real a, Real b) {
  const bool differ = std::signbit(a) != std::signbit(b);
  if (instruction.has("abs")) {
    a = std::abs(a);
    b = std::abs(b);
  }
  if (instruction.has("NaN") && std::isunordered(a, b)) return NAN;
  const bool a_is_less = a < b || (a == b && std::signbit(a));
  const Real chosen = std::isnan(a)                                         ? b
                      : std::isnan(b) || a_is_less == instruction.is("min") ? a
                                                                            : b;
  return instruction.has("xorsign") && differ ? -chosen : chosen;
}

Real real_value(const Instruction& instruction, Real first, Real second, Real third) {
  const volatile Real a = first, b = second, c = third;
  const auto exactly = [&](const auto& operation) {
    return rounded_to_odd(instruction.direction, operation);
  };
  if (instruction.is("add")) return exactly([&] { return a + b; });
  if (instruction.is("sub")) return exactly([&] { return a - b; });
  if (instruction.is("mul")) return exactly([&] { return a * b; });
  if (instruction.is("fma") || instruction.is("mad")) return exactly([&] { return fmal(a, b, c); });
  // The approximation multiplies by a reciprocal, which is zero for the largest divisors.
  if (instruction.is("div") && instruction.has("approx") && std::abs(second) > 0x1p126L)
    return first * std::copysign(Real{0}, second);
  if (instruction.is("div")) return exactly([&] { return a / b; });
  if (instruction.is("rcp")) return exactly([&] { return 1 / a; });
  if (instruction.is("sqrt")) return exactly([&] { return sqrtl(a); });
  if (instruction.is("min") || instruction.is("max"))
    return real_extreme(instruction, first, second);
  if (instruction.is("abs")) return std::abs(first);
  if (instruction.is("neg")) return -first;
  if (instruction.is("copysign")) return std::copysign(second, first);
  if (instruction.is("rsqrt")) return 1 / std::sqrt(first);
  if (instruction.is("sin")) return std::sin(first);
  if (instruction.is("cos")) return std::cos(first);
  if (instruction.is("lg2")) return std::log2(first);
  if (instruction.is("ex2")) return std::exp2(first);
  return std::tanh(first);
}

Word packed_integers(const Instruction& instruction, const Sources& from) {
  const Format& type = instruction.type();
  const auto narrow = [&](Word bits) {
    return low_bits(static_cast<Word>(type.saturated(instruction.type(1).integer(bits))),
                    type.bits);
  };
  return (from.c << type.bits | narrow(from.a)) << type.bits | narrow(from.b);
}

Word convert_one(const Instruction& instruction, Word bits) {
  const Format &to = instruction.type(0), &from = instruction.type(1);
  if (!to.is_real() && !from.is_real()) {
    const Exact value = from.integer(bits);
    return static_cast<Word>(instruction.has("sat") ? to.saturated(value)
                                                    : to.integer(static_cast<Word>(value)));
  }
  Real value = source(instruction, from, bits);
  if (instruction.has("rni")) value = std::nearbyint(value);
  if (instruction.has("rzi")) value = std::trunc(value);
  if (instruction.has("rmi")) value = std::floor(value);
  if (instruction.has("rpi")) value = std::ceil(value);
  if (to.is_real()) return result(instruction, value);
  if (std::isnan(value))
    return from.bits == 64 || to.bits == 64
               ? static_cast<Word>(to.integer(Word{1} << (to.bits - 1)))
               : 0;
  return static_cast<Word>(to.saturated(static_cast<Exact>(std::clamp(value, -0x1p70L, 0x1p70L))));
}

} // namespace

Word real_arithmetic(const Instruction& instruction, const Sources& from) {
  const Format& type = instruction.type();
  Word all = 0;
  for (unsigned shift = 0; shift < type.lanes * type.bits; shift += type.bits) {
    const auto read = [&](Word bits) { return source(instruction, type, bits >> shift); };
    all |= result(instruction, real_value(instruction, read(from.a), read(from.b), read(from.c)))
           << shift;
  }
  return all;
}

Word function(const Instruction& instruction, const Sources& from) {
  return real_arithmetic(instruction, from);
}

Word classify(const Instruction& instruction, const Sources& from) {
  const Format& type = instruction.type();
  const Real value = type.real(from.a);
  const bool is_subnormal = value != 0 && type.real(type.flushed(from.a)) == 0;
  if (instruction.has("finite")) return std::isfinite(value);
  if (instruction.has("infinite")) return std::isinf(value);
  if (instruction.has("number")) return !std::isnan(value);
  if (instruction.has("notanumber")) return std::isnan(value);
  return instruction.has("normal") ? std::isfinite(value) && !is_subnormal : is_subnormal;
}

bool holds(const Instruction& instruction, Real a, Real b) {
  const auto any = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::any_of(names, [&](std::string_view name) { return instruction.has(name); });
  };
  if (a < b) return any({"ne", "lt", "le", "lo", "ls", "neu", "ltu", "leu", "num"});
  if (a > b) return any({"ne", "gt", "ge", "hi", "hs", "neu", "gtu", "geu", "num"});
  if (a == b) return any({"eq", "le", "ge", "ls", "hs", "equ", "leu", "geu", "num"});
  return any({"equ", "neu", "ltu", "leu", "gtu", "geu", "nan"});
}

Word compare(const Instruction& instruction, const Sources& from) {
  const Format& type = instruction.types.back();
  const auto test = [&](unsigned shift) {
    return holds(instruction, source(instruction, type, from.a >> shift),
                 source(instruction, type, from.b >> shift));
  };
  const auto joined = [&](bool outcome) {
    const bool other = from.c != 0;
    return instruction.has("and")  ? outcome && other
           : instruction.has("or") ? outcome || other
                                   : outcome != (instruction.has("xor") && other);
  };
  const bool first = joined(test(0)), second = joined(type.lanes == 2 ? test(16) : !test(0));
  if (instruction.is("setp")) return Word{first} | Word{second} << 1;
  const Word yes = instruction.type().is_real() ? instruction.type().rounded(1) : ~Word{0};
  if (type.lanes == 1) return first ? yes : 0;
  return (first ? low_bits(yes, 16) : 0) | (second ? yes << 16 : 0);
}

Word choose(const Instruction& instruction, const Sources& from) {
  const bool takes_first =
      instruction.is("selp") ? from.c != 0 : source(instruction, instruction.type(1), from.c) >= 0;
  return takes_first ? from.a : from.b;
}

Word convert(const Instruction& instruction, const Sources& from) {
  if (instruction.has("pack")) return packed_integers(instruction, from);
  const Format &to = instruction.type(0), &given = instruction.type(1);
  if (to.lanes == 1) return convert_one(instruction, from.a);
  return convert_one(instruction, given.lanes == 2 ? from.a >> given.bits : from.a) << to.bits |
         convert_one(instruction, given.lanes == 2 ? from.a : from.b);
}

} // namespace cuport::reference::ptx
