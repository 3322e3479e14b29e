// An instruction's text, as AMD's disassembler writes it, taken apart.
//
//   v_add_f32_e64 v0, -|v1|, 0.5 clamp    has the name v_add_f32, three operands and one modifier.
#pragma once

#include "tests/amd/gpu/base.h"

#include <map>
#include <string_view>
#include <vector>

namespace gfx {

struct Operand {
  // An Integer or a Real is one of the few constants that an instruction holds in its own bits.
  enum Kind { Off, Scalar, Vector, Integer, Literal, Real } kind = Off;
  int first = 0, count = 1; // Of registers.
  i64 integer = 0;
  f64 real = 0;
  bool negated = false, absolute = false, sign_extended = false;

  bool is_register() const { return kind == Scalar || kind == Vector; }
};

struct Assembly {
  explicit Assembly(const std::string& line);

  bool starts(std::string_view prefix) const { return name.starts_with(prefix); }
  bool has(std::string_view part) const { return name.find(part) != std::string::npos; }
  bool mentions(std::string_view part) const { return text.find(part) != std::string::npos; }

  bool flag(const std::string& modifier) const { return modifiers.contains(modifier); }
  // What follows the modifier's colon, or nothing.
  std::string word(const std::string& modifier) const;
  i64 number(const std::string& modifier) const;
  // A modifier such as op_sel:[0,1,0], with its first entry in the lowest bit.
  int bit_list(const std::string& modifier, int otherwise = 0) const;

  std::string text;
  std::string name; // Without _e32, _e64 or _sdwa.
  std::vector<Operand> operands;
  std::map<std::string, std::string> modifiers;
};

// Removes the first such part, and says whether there was one.
bool cut(std::string& text, std::string_view part);

} // namespace gfx
