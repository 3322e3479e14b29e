#include "translator/frontend/lower/unit/int128.h"

namespace cuport::frontend::int128 {
namespace {

using ir::Op;

ir::Expr call(UnitContext& unit, const std::string& name, std::vector<ir::Expr> arguments) {
  ir::Function* function =
      unit.function(cast<clang::FunctionDecl>(part_of_int128(unit.context, name)), Variant::Plain)
          .function;
  for (std::size_t i = 0; i < arguments.size(); ++i)
    arguments[i] = ir::convert(std::move(arguments[i]), function->parameters[i]->type);
  return ir::call(function, std::move(arguments));
}

bool is_signed(clang::QualType type) { return type->isSignedIntegerOrEnumerationType(); }
std::string sign_suffix(clang::QualType type) { return is_signed(type) ? "_signed" : "_unsigned"; }

std::string function_name(Op op, clang::QualType type) {
  switch (op) {
  case Op::Add: return "add";
  case Op::Sub: return "subtract";
  case Op::Mul: return "multiply";
  case Op::Div: return "divide" + sign_suffix(type);
  case Op::Rem: return "remainder" + sign_suffix(type);
  case Op::Shl: return "shift_left";
  case Op::Shr: return "shift_right" + sign_suffix(type);
  case Op::BitAnd: return "bit_and";
  case Op::BitOr: return "bit_or";
  case Op::BitXor: return "bit_xor";
  default: return "compare" + sign_suffix(type);
  }
}

} // namespace

ir::Expr convert(UnitContext& unit, ir::Expr value, clang::QualType from, clang::QualType to) {
  const ir::Type* type = unit.types.of(to);
  if (is_int128(from) == is_int128(to)) return ir::convert(std::move(value), type);
  const ir::Type* other = is_int128(to) ? value.type : type;
  if (other->is(ir::TypeKind::Float))
    return call(unit, (is_int128(to) ? "from_" : "to_") + ir::scalar_name(other),
                ir::list(std::move(value), ir::boolean(is_signed(is_int128(to) ? to : from))));
  if (is_int128(to)) {
    if (other->is_pointer()) value = ir::cast(std::move(value), ir::uint_type(64));
    return call(unit, "extend" + sign_suffix(from), ir::list(std::move(value)));
  }
  if (type->is(ir::TypeKind::Bool)) return call(unit, "is_nonzero", ir::list(std::move(value)));
  return ir::cast(call(unit, "low_word", ir::list(std::move(value))), type);
}

ir::Expr narrowed(UnitContext& unit, ir::Expr value, clang::QualType type) {
  return is_int128(type) ? convert(unit, std::move(value), type, unit.context.LongTy) : value;
}

ir::Expr unary(UnitContext& unit, Op op, ir::Expr operand, clang::QualType type) {
  if (!is_int128(type)) return ir::unary(op, std::move(operand));
  return call(unit, op == Op::Negate ? "negate" : "complement", ir::list(std::move(operand)));
}

ir::Expr binary(UnitContext& unit, Op op, ir::Expr left, clang::QualType left_type, ir::Expr right,
                clang::QualType right_type) {
  if (ir::is_shift(op) || left_type->isPointerType())
    right = narrowed(unit, std::move(right), right_type);
  if (right_type->isPointerType()) left = narrowed(unit, std::move(left), left_type);
  if (!is_int128(left_type) || right_type->isPointerType())
    return ir::binary(op, std::move(left), std::move(right));
  ir::Expr result =
      call(unit, function_name(op, left_type), ir::list(std::move(left), std::move(right)));
  return ir::is_comparison(op) ? ir::binary(op, std::move(result), ir::integer(0)) : result;
}

} // namespace cuport::frontend::int128
