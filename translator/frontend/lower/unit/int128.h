// Integers of 128 bits, which OpenCL C lacks. They become the struct of cuport/device/int128.h, and
// their operators become calls of its functions. So no pass ever sees one.
//
// The struct does not say whether it is signed, which is why these functions take Clang's types.
#pragma once

#include "translator/frontend/lower/unit/unit_context.h"

namespace cuport::frontend::int128 {

// These take any scalars, and do as ir/build.h does where none has 128 bits.

ir::Expr convert(UnitContext& unit, ir::Expr value, clang::QualType from, clang::QualType to);
// An index, or the count of a shift, in at most 64 bits.
ir::Expr narrowed(UnitContext& unit, ir::Expr value, clang::QualType type);
ir::Expr unary(UnitContext& unit, ir::Op op, ir::Expr operand, clang::QualType type);
// The operands have been through C++'s conversions.
ir::Expr binary(UnitContext& unit, ir::Op op, ir::Expr left, clang::QualType left_type,
                ir::Expr right, clang::QualType right_type);

} // namespace cuport::frontend::int128
