#include "translator/passes/numerics.h"

#include "translator/ir/build.h"
#include "translator/ir/constants.h"
#include "translator/passes/flatten.h"
#include "translator/passes/ranges.h"

namespace cuport::passes {
namespace {

using namespace ir;

// As nvcc does, a type of under 32 bits takes the low bits of the saturated 32.
Expr saturated(Expr conversion) {
  const Type* type = conversion.type;
  const Range fits = range_of_type(type);
  if (const auto known = constant_real(conversion[0]);
      known && *known > fits.low / 2 - 1 && *known < fits.high / 2)
    return conversion;
  const unsigned bits = std::max(32U, type->bits);
  const Type* wide = type->is_signed ? int_type(bits) : uint_type(bits);
  const Type* from = conversion[0].type;
  // OpenCL's convert_int_sat differs on NaN, and Intel's runtime lacks it for wide sub-groups.
  const std::string name = scalar_name(from) + "_to_" + scalar_name(wide);
  return convert(builtin(name, wide, std::move(conversion.operands)), type);
}

Expr clamped(Expr shift) {
  const Type* type = shift.type;
  const bool left = shift.op == Op::Shl;
  const Type* worked = left ? uint_type(type->bits) : type;
  return convert(builtin((left ? "shift_left_" : "shift_right_") + scalar_name(worked), worked,
                         list(convert(std::move(shift[0]), worked),
                              convert(std::move(shift[1]), uint_type()))),
                 type);
}

} // namespace

void keep_numerics(Program& program, Function& function, bool contract) {
  const Ranges ranges(function);
  const auto overshoots = [&](const Expr& expr) {
    return is_shift(expr.op) && !ranges.of(expr[1]).within({0, promoted(expr[0].type)->bits - 1.0});
  };
  const auto may_fuse = [&](const Expr& expr) {
    return !contract && expr.op == Op::Mul && expr[1].type->is(TypeKind::Float);
  };
  rewrite(function.body, [&](Expr& expr) {
    if (!expr.is(ExprKind::Assign) || expr.op == Op::None) return;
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
      expr = builtin("mul_" + scalar_name(expr.type) + "_rn", expr.type, std::move(expr.operands));
  });
  flatten(program, function);
}

} // namespace cuport::passes
