// The meanings of PTX's instructions on integers and bits.
#include "reference/run/ptx/instruction.h"

#include <bit>

namespace cuport::reference::ptx {
namespace {

Word bit(Word value, Word position) { return position < 64 ? value >> position & 1 : 0; }

// Applies `operation` to the numbers in a and b, or to each of their two halves.
template <class Operation>
Word on_integers(const Instruction& instruction, const Sources& from, const Operation& operation) {
  const Format& type = instruction.type();
  Word result = 0;
  for (unsigned shift = 0; shift < type.lanes * type.bits; shift += type.bits) {
    Exact value = operation(type.integer(from.a >> shift), type.integer(from.b >> shift));
    if (instruction.has("sat")) value = type.saturated(value);
    if (instruction.has("relu")) value = std::max<Exact>(value, 0);
    if (type.lanes == 1) return static_cast<Word>(type.integer(static_cast<Word>(value)));
    result |= low_bits(static_cast<Word>(value), type.bits) << shift;
  }
  return result;
}

// The hardware's flag is a carry even after a subtraction, where it means that nothing is owed.
Word with_carry(const Instruction& instruction, const Sources& from, Word left, Word right) {
  const unsigned bits = instruction.type().bits;
  Exact total = low_bits(left, bits);
  if (instruction.name.starts_with("sub")) {
    total -= Exact{low_bits(right, bits)} + (instruction.is("subc") && !*from.carry ? 1 : 0);
    if (instruction.has("cc")) *from.carry = total >= 0;
  } else {
    total +=
        Exact{low_bits(right, bits)} + (instruction.name.ends_with('c') && *from.carry ? 1 : 0);
    if (instruction.has("cc")) *from.carry = total >> bits != 0;
  }
  return static_cast<Word>(total);
}

bool is_in_chain(const Instruction& instruction) {
  return instruction.has("cc") || instruction.name.ends_with('c');
}

Word nth_one(const Sources& from) {
  const auto base = static_cast<unsigned>(from.b);
  const auto offset = static_cast<int>(from.c);
  if (offset == 0) return bit(low_bits(from.a, 32), base) != 0 ? base : ~0U;
  long long left = std::llabs(offset);
  for (unsigned position = base; position < 32; position += offset > 0 ? 1 : -1)
    if (bit(from.a, position) != 0 && --left == 0) return position;
  return ~0U;
}

} // namespace

Word sum(const Instruction& instruction, const Sources& from) {
  if (instruction.type().is_real()) return real_arithmetic(instruction, from);
  if (is_in_chain(instruction)) return with_carry(instruction, from, from.a, from.b);
  return on_integers(instruction, from,
                     [&](Exact a, Exact b) { return instruction.is("add") ? a + b : a - b; });
}

Word product(const Instruction& instruction, const Sources& from) {
  const Format& type = instruction.type();
  if (type.is_real()) return real_arithmetic(instruction, from);
  Format factor = type;
  if (instruction.name.ends_with("24")) factor.bits = 24;
  const auto whole = static_cast<unsigned __int128>(factor.integer(from.a)) *
                     static_cast<unsigned __int128>(factor.integer(from.b));
  const unsigned dropped = !instruction.has("hi") ? 0 : factor.bits == 24 ? 16 : type.bits;
  const auto part = static_cast<Word>(whole >> dropped);
  if (instruction.name.starts_with("mul")) return part;
  if (is_in_chain(instruction)) return with_carry(instruction, from, part, from.c);
  if (!instruction.has("sat")) return part + from.c;
  return static_cast<Word>(type.saturated(type.integer(part) + type.integer(from.c)));
}

// The manual leaves a division by zero open. NVIDIA's devices give all ones.
Word quotient(const Instruction& instruction, const Sources& from) {
  if (instruction.type().is_real()) return real_arithmetic(instruction, from);
  return on_integers(instruction, from, [&](Exact a, Exact b) {
    return b == 0 ? -1 : instruction.is("div") ? a / b : a % b;
  });
}

Word extreme(const Instruction& instruction, const Sources& from) {
  if (instruction.type().is_real()) return real_arithmetic(instruction, from);
  return on_integers(instruction, from,
                     [&](Exact a, Exact b) { return (a < b) == instruction.is("min") ? a : b; });
}

Word sign(const Instruction& instruction, const Sources& from) {
  if (instruction.type().is_real()) return real_arithmetic(instruction, from);
  return on_integers(instruction, from,
                     [&](Exact a, Exact) { return instruction.is("neg") || a < 0 ? -a : a; });
}

Word logic(const Instruction& instruction, const Sources& from) {
  if (instruction.is("and")) return from.a & from.b;
  if (instruction.is("or")) return from.a | from.b;
  if (instruction.is("xor")) return from.a ^ from.b;
  if (instruction.is("not")) return ~from.a;
  if (instruction.is("cnot")) return low_bits(from.a, instruction.type().bits) == 0 ? 1 : 0;
  Word result = 0;
  for (unsigned i = 0; i < 32; ++i)
    result |= bit(from.d, 4 * bit(from.a, i) + 2 * bit(from.b, i) + bit(from.c, i)) << i;
  return result;
}

Word shift(const Instruction& instruction, const Sources& from) {
  const Format& type = instruction.type();
  if (!instruction.is("shf")) {
    const Word count = std::min<Word>(low_bits(from.b, 32), type.bits);
    if (instruction.is("shr")) return static_cast<Word>(type.integer(from.a) >> count);
    return count == 64 ? 0 : from.a << count;
  }
  const Word count =
      instruction.has("wrap") ? from.c % 32 : std::min<Word>(low_bits(from.c, 32), 32);
  const Word both = from.b << 32 | low_bits(from.a, 32);
  return both >> (instruction.has("l") ? 32 - count : count);
}

Word scan_bits(const Instruction& instruction, const Sources& from) {
  const Format& type = instruction.type();
  const Word value = low_bits(from.a, type.bits);
  if (instruction.is("fns")) return nth_one(from);
  if (instruction.is("popc")) return std::popcount(value);
  if (instruction.is("clz")) return type.bits - std::bit_width(value);
  if (instruction.is("brev")) {
    Word reversed = 0;
    for (unsigned i = 0; i < type.bits; ++i) reversed = reversed << 1 | bit(value, i);
    return reversed;
  }
  const unsigned width =
      std::bit_width(type.integer(value) < 0 ? low_bits(~value, type.bits) : value);
  return width == 0 ? ~0U : instruction.has("shiftamt") ? type.bits - width : width - 1;
}

Word bit_field(const Instruction& instruction, const Sources& from) {
  const Format& type = instruction.type();
  const auto amount = [&](Word operand) {
    const bool is_whole = instruction.has("clamp") || type.bits == 64;
    return low_bits(operand, instruction.has("wrap") ? 5 : is_whole ? 32 : 8);
  };
  Word result = 0;
  for (Word i = 0; i < type.bits; ++i) {
    Word chosen = 0;
    if (instruction.is("bmsk")) {
      chosen = i >= amount(from.a) && i < amount(from.a) + amount(from.b) ? 1 : 0;
    } else if (instruction.is("bfi")) {
      const bool is_inside = i >= amount(from.c) && i < amount(from.c) + amount(from.d);
      chosen = is_inside ? bit(from.a, i - amount(from.c)) : bit(from.b, i);
    } else {
      const bool extends = instruction.is("szext");
      const Word start = extends ? 0 : amount(from.b), length = amount(extends ? from.b : from.c);
      if (i < length && start + i < type.bits)
        chosen = bit(from.a, start + i);
      else if (type.is_signed && length != 0)
        chosen = bit(from.a, std::min<Word>(start + length, type.bits) - 1);
    }
    result |= chosen << i;
  }
  return result;
}

Word permute(const Instruction& instruction, const Sources& from) {
  const Word bytes = from.b << 32 | low_bits(from.a, 32), mode = from.c % 4;
  Word result = 0;
  for (Word i = 0; i < 4; ++i) {
    const Word nibble = instruction.has("f4e")    ? mode + i
                        : instruction.has("b4e")  ? (mode + 8 - i) % 8
                        : instruction.has("rc8")  ? mode
                        : instruction.has("ecl")  ? std::max(mode, i)
                        : instruction.has("ecr")  ? std::min(mode, i)
                        : instruction.has("rc16") ? mode % 2 * 2 + i % 2
                                                  : low_bits(from.c >> 4 * i, 4);
    const Word byte = low_bits(bytes >> nibble % 8 * 8, 8);
    result |= (nibble < 8 ? byte : byte < 128 ? 0 : 255) << 8 * i;
  }
  return result;
}

Word accumulate(const Instruction& instruction, const Sources& from) {
  if (instruction.is("sad"))
    return from.c +
           on_integers(instruction, from, [](Exact a, Exact b) { return a < b ? b - a : a - b; });
  Format left = instruction.type(0), right = instruction.type(1);
  left.bits = instruction.is("dp4a") ? 8 : 16;
  right.bits = 8;
  Word total = from.c;
  for (unsigned i = 0; i < 32 / left.bits; ++i)
    total += static_cast<Word>(left.integer(from.a >> i * left.bits) *
                               right.integer(from.b >> 8 * (instruction.has("hi") ? i + 2 : i)));
  return total;
}

} // namespace cuport::reference::ptx
