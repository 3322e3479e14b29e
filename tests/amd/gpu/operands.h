// Reading and writing operands: in one lane, or in all lanes at once, which the host vectorises.
#pragma once

#include "tests/amd/gpu/assembly.h"
#include "tests/amd/gpu/wave.h"

namespace gfx {

constexpr Type kWord = kType<u32>, kDoubleWord = kType<u64>;

u64 constant_bits(const Operand& operand, Type type);

// The bits of an operand in one lane, without its modifiers.
inline u64 read(const Wave& wave, const Operand& operand, Type type = kWord, int lane = 0) {
  const int r = operand.first;
  const bool wide = type.bits == 64;
  if (operand.kind == Operand::Scalar) return wave.s[r] | (wide ? u64{wave.s[r + 1]} << 32 : 0);
  if (operand.kind != Operand::Vector) return constant_bits(operand, type);
  return wave.v[r][lane] | (wide ? u64{wave.v[r + 1][lane]} << 32 : 0);
}

inline void write(Wave& wave, const Operand& operand, u64 value, Type type = kWord, int lane = 0) {
  const int r = operand.first;
  if (operand.kind == Operand::Vector) {
    wave.v[r][lane] = value;
    if (type.bits == 64) wave.v[r + 1][lane] = value >> 32;
  } else if (r != kNull) {
    wave.s[r] = value;
    if (type.bits == 64) wave.s[r + 1] = value >> 32;
  }
}

// A value for each lane. Only types of 64 bits use the high words.
struct Values {
  alignas(64) u32 low[kMostLanes];
  u32 high[kMostLanes];
};

// The same, wherever they lie.
struct Column {
  const u32 *low, *high;

  template <class T> T at(int lane) const {
    if constexpr (sizeof(T) == 8) return as<T>(low[lane] | u64{high[lane]} << 32);
    return as<T>(low[lane]);
  }
};

// The byte or the half of a register that an instruction selects.
struct Part {
  int shift = 0, width = 32;

  static Part half(int which) { return {16 * which, 16}; }
  // From a modifier's value: BYTE_2, WORD_1, DWORD or none.
  static Part named(const std::string& name);
  bool whole() const { return width == 32; }
};

// An operand with its modifiers.
struct Source {
  Operand operand;
  Type type = kWord;
  Part part;

  // The values lie in the registers if they need no change, and otherwise in `spare`.
  Column fetch(const Wave& wave, Values& spare) const;
};

struct Destination {
  Operand operand;
  Type type = kWord;
  Part part;
  bool keeps_rest = false; // Whether the bits outside the part stay, or become 0.
  f64 scale = 1;
  bool clamps = false; // To between 0 and 1.

  // Writes the active lanes. It may change the values.
  void store(Wave& wave, Values& values) const;
};

} // namespace gfx
