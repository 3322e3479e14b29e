// Checks that a function keeps the rules of the IR: shapes, types, scopes and jumps.
#pragma once

#include "translator/ir/program.h"

namespace cuport::inspect {

// What holds only at some stages of the pipeline.
enum Rule : std::uint8_t {
  kExactTypes = 1,   // Every conversion is a Cast.
  kFlat = 2,         // No Sequence is left.
  kSpaces = 4,       // Every pointer has an address space.
  kNoIntrinsics = 8, // No Intrinsic is left.
  kDeclared = 16,    // Every variable but a table is a parameter, or is declared.
  kOneResult = 32,   // No built-in gives a struct.
};

// Throws InternalError, with the first broken rule and the expression that breaks it.
void validate(const ir::Function& function, unsigned rules);

} // namespace cuport::inspect
