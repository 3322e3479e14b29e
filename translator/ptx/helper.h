// The support function that stands for one form of an instruction: the instruction itself on
// NVIDIA's devices, and its meaning in OpenCL C elsewhere.
//
//   uint ptx_popc_b32(uint a) {
//   #ifdef CUPORT_NVIDIA
//     uint d;
//     __asm__("popc.b32 %0, %1;" : "=r"(d) : "r"(a));
//     return d;
//   #else
//     return popcount(a);
//   #endif
//   }
//
// There are too many forms for a file of support code, so the call carries the definition.
#pragma once

#include "translator/ir/build.h"

namespace cuport::ptx {

// For `since`.
constexpr unsigned kNeverNative = 0, kAnyNvidia = 1;

struct Parameter {
  ir::Expr value;          // A number, a vector, a pointer, or nothing.
  std::string shape = "%"; // The operand, with % for the value. Alone, it is an immediate.
  bool is_operand = true;  // If not, only the portable body uses it.
};

struct Helper {
  std::string opcode;
  const ir::Type* result = ir::void_type();
  std::vector<Parameter> parameters; // Called a, b, c, e, f and so on.
  unsigned since = kAnyNvidia;       // The first architecture that has the instruction.
  // An expression, or statements. With nothing, only devices that have the instruction call it.
  // `$S` is the space of the pointer among the parameters.
  std::string portable;
  ir::Effect effect = ir::Effect::Pure;
  ir::BuiltinId id = ir::BuiltinId::Other;
  std::string result_shape = "%";
  bool adds_predicate = false;  // The result is a uint2: the d and the p of `d|p`.
  bool varies_in_count = false; // The opcode may also come with more or fewer operands.
  std::string native_spaces = "global local"; // Where the pointer may point for the instruction.
  std::string portable_spaces = "global local private constant"; // Elsewhere it is undefined.
};

ir::Expr call(Helper helper);

// An immediate operand.
inline Parameter immediate(std::int64_t value) { return {{}, std::to_string(value)}; }

// The letter by which `asm` asks for a register of this type.
char constraint_for(const ir::Type* type);

// `if (the device is NVIDIA's, of that architecture or later)`. A pass chooses the arm.
ir::Stmt where_native(unsigned since, ir::Block native, ir::Block otherwise);

} // namespace cuport::ptx
