// The meanings of PTX's video instructions.
#include "reference/run/ptx/instruction.h"

namespace cuport::reference::ptx {
namespace {

Exact video_value(const Instruction& instruction, Exact a, Exact b) {
  const std::string& name = instruction.name;
  if (name.starts_with("vadd")) return a + b;
  if (name.starts_with("vsub")) return a - b;
  if (name.starts_with("vabsdiff")) return a < b ? b - a : a - b;
  if (name.starts_with("vmin")) return std::min(a, b);
  if (name.starts_with("vmax")) return std::max(a, b);
  if (name.starts_with("vavrg")) return (a + b) / 2 + (a + b) % 2; // Halves go away from zero.
  if (name.starts_with("vset"))
    return holds(instruction, static_cast<Real>(a), static_cast<Real>(b));
  const Exact count = instruction.has("wrap") ? b % 32 : std::min<Exact>(b, 32);
  return name == "vshr" ? a >> count : Format("s34").integer(static_cast<Word>(a) << count);
}

Format sized(Format type, unsigned bits) {
  type.bits = bits;
  return type;
}

const Format& source_type(const Instruction& instruction, std::size_t source) {
  return instruction.type(instruction.types.size() - 2 + source);
}

Word merged(Word into, Exact value, unsigned shift, unsigned bits) {
  const Word field = low_bits(~Word{0}, bits) << shift;
  return (into & ~field) | (static_cast<Word>(value) << shift & field);
}

struct Field {
  Field(const Instruction& instruction, std::size_t operand) {
    const std::string& selector = instruction.selectors[operand];
    if (selector.empty()) return;
    bits = selector[0] == 'h' ? 16 : 8;
    start = bits * (selector.back() - '0') % 32;
  }

  unsigned bits = 32, start = 0;
};

Exact selected(const Instruction& instruction, std::size_t source, Word whole) {
  const Field field(instruction, 1 + source);
  return sized(source_type(instruction, source), field.bits).integer(whole >> field.start);
}

} // namespace

Word video(const Instruction& instruction, const Sources& from) {
  Exact value =
      video_value(instruction, selected(instruction, 0, from.a), selected(instruction, 1, from.b));
  // From here on, this is what an H100 does, which is not always what the manual says.
  const Format& type = instruction.type();
  if (instruction.has("sat") && (value < 0 || type.is_signed || instruction.is("vshl")))
    value = type.saturated(value);
  const Exact other = type.integer(from.c);
  if (instruction.has("add")) value += other;
  if (instruction.has("min") || instruction.has("max")) {
    if (instruction.is("vadd") || instruction.is("vsub"))
      value = Format("s32").integer(static_cast<Word>(value));
    const bool is_less = value < other && (type.is_signed || value >= 0);
    if (is_less != instruction.has("min")) value = other;
  }
  const Field target(instruction, 0);
  return merged(from.c, instruction.selectors[0] == "h1" ? value >> 16 : value, target.start,
                target.bits);
}

// In the code that NVIDIA's assembler makes of it, whole words are signed, and the sum has 64 bits.
Word video_multiply_add(const Instruction& instruction, const Sources& from) {
  const Format word("s32");
  const bool subtracts_product = instruction.has("minus1") != instruction.has("minus2");
  const bool is_signed = source_type(instruction, 0).is_signed ||
                         source_type(instruction, 1).is_signed || subtracts_product ||
                         instruction.has("minus3");
  const Exact product = word.integer(static_cast<Word>(selected(instruction, 0, from.a))) *
                        word.integer(static_cast<Word>(selected(instruction, 1, from.b)));
  Exact sum = subtracts_product ? -product : product;
  sum += instruction.has("minus3") ? -word.integer(from.c) : word.integer(from.c);
  if (instruction.has("po")) ++sum;
  if (const unsigned scale = instruction.has("shr7") ? 7 : instruction.has("shr15") ? 15 : 0)
    sum = (is_signed ? sum : Exact{static_cast<Word>(sum)}) >> scale;
  if (instruction.has("sat")) sum = Format(is_signed ? "s32" : "u32").saturated(sum);
  return low_bits(static_cast<Word>(sum), 32);
}

Word packed_video(const Instruction& instruction, const Sources& from) {
  const unsigned lanes = instruction.name.back() - '0', bits = 32 / lanes;
  const auto part = [&](unsigned source, unsigned lane) {
    const std::string& selector = instruction.selectors[1 + source];
    const unsigned index =
        selector.size() != lanes + 1 ? source * lanes + lane : selector[lanes - lane] - '0';
    return sized(source_type(instruction, source), bits)
        .integer((index < lanes ? from.a : from.b) >> index % lanes * bits);
  };
  const std::string& mask = instruction.selectors[0];
  Word all = from.c;
  for (unsigned lane = 0; lane < lanes; ++lane) {
    if (!mask.empty() && mask.find(static_cast<char>('0' + lane)) == std::string::npos) continue;
    Exact value = video_value(instruction, part(0, lane), part(1, lane));
    if (instruction.has("sat")) value = sized(instruction.type(), bits).saturated(value);
    all = instruction.has("add") ? all + static_cast<Word>(value)
                                 : merged(all, value, lane * bits, bits);
  }
  return all;
}

} // namespace cuport::reference::ptx
