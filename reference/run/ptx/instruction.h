// A PTX instruction as the functions that give it a meaning see it. They follow NVIDIA's manual.
#pragma once

#include "reference/library/instructions.h"

#include <algorithm>
#include <array>
#include <string>
#include <vector>

namespace cuport::reference::ptx {

using cuport_abi::Word;
using Exact = __int128;   // Holds any integer of PTX, and any sum of a few.
using Real = long double; // Holds any number of PTX.

inline Word low_bits(Word value, unsigned count) {
  return count < 64 ? value & ((Word{1} << count) - 1) : value;
}

// One of a pair, if the register holds two.
struct Format {
  explicit Format(std::string_view name);

  Exact integer(Word from) const; // Its value in the low bits of `from`.
  Exact saturated(Exact value) const;
  Real real(Word from) const;
  // `direction` is n, z, m or p as in PTX, or a for ties away from zero.
  Word rounded(Real value, char direction = 'n', bool stays_finite = false) const;
  Word flushed(Word from) const;
  bool is_real() const { return fraction_bits != 0; }

  unsigned bits = 0, lanes = 1;
  bool is_signed = false;
  unsigned exponent_bits = 0, fraction_bits = 0;
};

struct Sources {
  Word a, b, c, d;
  bool* carry;
};

struct Instruction {
  explicit Instruction(std::string_view text);

  bool is(std::string_view other) const { return name == other; }
  bool has(std::string_view word) const { return std::ranges::count(modifiers, word) != 0; }
  const Format& type(std::size_t index = 0) const { return types.at(index); }

  std::string name;
  std::vector<std::string> modifiers, selectors;
  std::vector<Format> types;
  char direction = 'n';
  Word (*meaning)(const Instruction&, const Sources&) = nullptr;
};

#define CUPORT_DECLARE(names, function, modifiers)                                                 \
  Word function(const Instruction&, const Sources&);
CUPORT_COMPUTING_INSTRUCTIONS(CUPORT_DECLARE)
#undef CUPORT_DECLARE

// The arithmetic of reals.cpp, for the instructions that take integers too.
Word real_arithmetic(const Instruction& instruction, const Sources& sources);
// Whether the comparison among its modifiers holds.
bool holds(const Instruction& instruction, Real a, Real b);

// `lanes` has the sources of each lane, or null for one that has ended.
void combine(const Instruction& instruction, const std::array<const Word*, 32>& lanes,
             unsigned lane, Word* results);

} // namespace cuport::reference::ptx
