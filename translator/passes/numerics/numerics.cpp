#include "translator/passes/numerics/numerics.h"

#include "translator/ir/build.h"
#include "translator/ir/constants.h"
#include "translator/passes/flatten.h"
#include "translator/passes/ranges.h"
#include <span>

namespace cuport::passes {
namespace {

using namespace ir;

// A function of the support code, for a first operand and a result of these types.
struct Overload {
  std::string_view operand, result, name;
};

// OpenCL's convert_int_sat differs on NaN, and Intel's runtime lacks it for wide sub-groups.
constexpr Overload kSaturate[] = {
    {"float", "int", "float_to_int"},     {"float", "uint", "float_to_uint"},
    {"float", "long", "float_to_long"},   {"float", "ulong", "float_to_ulong"},
    {"double", "int", "double_to_int"},   {"double", "uint", "double_to_uint"},
    {"double", "long", "double_to_long"}, {"double", "ulong", "double_to_ulong"}};
constexpr Overload kShiftLeft[] = {{"uint", "uint", "shift_left_uint"},
                                   {"ulong", "ulong", "shift_left_ulong"}};
constexpr Overload kShiftRight[] = {{"int", "int", "shift_right_int"},
                                    {"uint", "uint", "shift_right_uint"},
                                    {"long", "long", "shift_right_long"},
                                    {"ulong", "ulong", "shift_right_ulong"}};
constexpr Overload kUnfusedProduct[] = {{"float", "float", "mul_float_rn"},
                                        {"double", "double", "mul_double_rn"}};

Expr call_overload(std::span<const Overload> overloads, const Type* result,
                   std::vector<Expr> arguments) {
  const std::string given = scalar_name(arguments[0].type);
  for (const Overload& each : overloads)
    if (each.operand == given && each.result == scalar_name(result))
      return builtin(std::string(each.name), result, std::move(arguments));
  throw InternalError("no function like " + std::string(overloads[0].name) + " takes " + given);
}

// As nvcc does, a type of under 32 bits takes the low bits of the saturated 32.
Expr saturated(Expr conversion) {
  const Type* type = conversion.type;
  const Range fits = range_of_type(type);
  if (const auto known = constant_real(conversion[0]);
      known && *known > fits.low / 2 - 1 && *known < fits.high / 2)
    return conversion;
  const unsigned bits = std::max(32U, type->bits);
  const Type* wide = type->is_signed ? int_type(bits) : uint_type(bits);
  return convert(call_overload(kSaturate, wide, std::move(conversion.operands)), type);
}

Expr clamped(Expr shift) {
  const Type* type = shift.type;
  const bool left = shift.op() == Op::Shl;
  const Type* worked = left ? uint_type(type->bits) : type;
  Expr count = convert(std::move(shift[1]), uint_type());
  if (left && shift[0].value == 1)
    return convert(builtin(type->bits == 64 ? "power_of_two_ulong" : "power_of_two_uint", worked,
                           list(std::move(count))),
                   type);
  auto operands = list(convert(std::move(shift[0]), worked), std::move(count));
  return convert(call_overload(left ? std::span<const Overload>(kShiftLeft) : kShiftRight, worked,
                               std::move(operands)),
                 type);
}

} // namespace

void keep_numerics(Program& program, Function& function, bool contract) {
  const Ranges ranges(function);
  const auto overshoots = [&](const Expr& expr) {
    return is_shift(expr.op()) &&
           !ranges.of(expr[1]).within({0, promoted(expr[0].type)->bits - 1.0});
  };
  const auto may_fuse = [&](const Expr& expr) {
    return !contract && expr.op() == Op::Mul && expr[1].type->is(TypeKind::Float);
  };
  rewrite(function.body, [&](Expr& expr) {
    if (!expr.is(ExprKind::Assign) || expr.op() == Op::None) return;
    const bool truncates = expr.type->is(TypeKind::Int) && expr[1].type->is(TypeKind::Float);
    if (truncates || overshoots(expr) || may_fuse(expr))
      expr = expand_store(program, std::move(expr));
  });
  rewrite(function.body, [&](Expr& expr) {
    if (expr.is(ExprKind::Cast) && expr.type->is(TypeKind::Int) &&
        expr[0].type->is(TypeKind::Float))
      expr = saturated(std::move(expr));
    else if (expr.is(ExprKind::Binary) && overshoots(expr))
      expr = clamped(std::move(expr));
    else if (expr.is(ExprKind::Binary) && may_fuse(expr))
      expr = call_overload(kUnfusedProduct, expr.type, std::move(expr.operands));
  });
  flatten(program, function);
}

} // namespace cuport::passes
