// The instructions that have a meaning on every device: one row for each.
#pragma once

#include "translator/ptx/step.h"

namespace cuport::ptx {

struct Row;
using Rows = std::vector<Row>;

// Calls a helper whose body is the row's meaning.
void compute(Step& step, const Row& row);

struct Row {
  // With the modifiers that it must have, in any order: "mul.hi", or "add.rz|rm|rp".
  std::string name;
  std::string options; // The modifiers that it may have too. Any other makes it unknown.
  std::string types;   // Those that it takes. A comma starts the list for its next type.
  // A word for each operand, with a ? if it may be left out. For `compute` they give the types: T
  // and S are the first and the last of the opcode's, W is twice as wide as T, n is an immediate,
  // and any other word is a type.
  std::string operands;
  // OpenCL C, of the sources a, b, c and e. It may use ${T}, ${S} and ${W}; ${U}, an unsigned type
  // in which T's arithmetic wraps; T's ${BITS}; and ${ROUND}, the direction of rounding.
  std::string meaning;
  unsigned since = kAnyNvidia;
  void (*lower)(Step&, const Row&) = compute;
};

Rows integer_rows();
Rows real_rows();
Rows move_rows();
Rows conversion_rows();
Rows video_rows();
Rows memory_rows();
Rows barrier_rows();
Rows warp_rows();
Rows matrix_rows();

// Throws Unknown.
const Row& row_for(const Statement& instruction);

// OpenCL C's word for a format that is held as bits: "half" for f16 and f16x2. Empty for others.
std::string narrow_format(std::string_view type);
inline bool is_pair(std::string_view type) { return type.ends_with("x2"); }

// An expression of OpenCL C as a pure built-in.
template <class... Operands>
ir::Expr formula(std::string spelling, const ir::Type* type, Operands... operands) {
  return ir::builtin(std::move(spelling), type, ir::list(ir::Expr(std::move(operands))...));
}

inline ir::Expr word(std::int64_t value) { return ir::integer(value, ir::uint_type()); }

// A vector, or for one element the type itself.
inline const ir::Type* several(const ir::Type* element, std::size_t count) {
  return count == 1 ? element : ir::vector_of(element, count);
}

} // namespace cuport::ptx
