// The syntax of inline PTX, with no meaning: the translator and the CPU reference both read it.
//
//   { .reg .pred p; setp.lt.u32 p, $1, 4; @p ld.v2.u32 {$0, _}, [$2+8]; }
//
// The text is in LLVM's notation, so the operands of the `asm` statement are the registers $0, $1
// and so on. A brace that one statement opens may be closed by another, so statements are flat.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace cuport::ptx {

// Text that cannot be read, or that its reader has no meaning for. The message names the text.
class Unknown : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

struct Operand {
  enum class Kind : std::uint8_t {
    Name,    // A register or a label.
    Sink,    // _
    Integer, // `value`.
    Single,  // `value` holds the bits of a float.
    Double,  // Likewise, of a double.
    Vector,  // {parts...}
    Pair,    // parts[0]|parts[1]
    Address, // [parts[0] + value]
  };

  Kind kind = Kind::Sink;
  std::string name;
  std::string selector; // What follows the name and a dot: the x of %tid.x, or the b0 of a.b0.
  bool is_negated = false;
  std::int64_t value = 0;
  std::vector<Operand> parts;

  bool is(Kind other) const { return kind == other; }
  // The elements of a vector or a pair, or else the operand alone.
  std::vector<Operand> elements() const;
};

struct Statement {
  enum class Kind : std::uint8_t { Open, Close, Register, Label, Instruction };

  Kind kind = Kind::Instruction;
  std::string name;                   // Of the register or the label, or an opcode's first word.
  std::string opcode;                 // Whole: "ld.global.v2.u32".
  std::vector<std::string> modifiers; // The other words of the opcode, but for its types.
  std::vector<std::string> types;
  std::optional<Operand> guard;
  std::vector<Operand> operands;

  bool has(std::string_view modifier) const;
  // The first modifier that is among these words, which blanks separate. Empty if there is none.
  std::string choice(std::string_view words) const;
  // These throw Unknown if there are too few.
  const Operand& operand(std::size_t index) const;
  const std::string& type(std::size_t index = 0) const;
  // The error for an instruction that has no meaning in this form.
  Unknown unknown() const { return Unknown("'" + opcode + "'"); }
};

bool is_among(std::string_view word, std::string_view words);
std::vector<std::string> words_of(std::string_view text, char separator = ' ');

// How many bits a type takes: 32 for "f16x2", 1 for "pred". 0 for a word that is no type.
unsigned bits_of(std::string_view type);

// Calls for operand N become `operands[N]` if that is given, as those with the constraint "n" do.
// A number for `%=` is filled in, and `$$` becomes `$`.
std::string substitute(std::string_view text, const std::map<unsigned, std::string>& operands);

std::vector<Statement> parse(std::string_view text);

} // namespace cuport::ptx
