#include "translator/passes/numerics/flush_floats.h"

#include "translator/ir/build.h"
#include "translator/ir/constants.h"
#include "translator/ir/place.h"
#include "translator/passes/flatten.h"

#include <algorithm>
#include <cmath>

namespace cuport::passes {
namespace {

using namespace ir;

bool is_single(const Expr& expr) { return expr.type == float_type(); }

// Far from both ends of a float's range.
bool is_moderate(const Expr& expr) {
  const std::optional<double> known = constant_real(expr);
  return known && (*known == 0 || (std::abs(*known) > 1e-30 && std::abs(*known) < 1e30));
}

// A double that is made from floats and moderate constants, as `x * 0.5` is, is never subnormal.
bool may_be_subnormal_double(const Expr& expr) {
  if (expr.type != float_type(64)) return false;
  if (expr.is(ExprKind::Literal) || expr.is(ExprKind::Named)) return !is_moderate(expr);
  return is_place(expr) || expr.is(ExprKind::Member) || is_any_call(expr) ||
         expr.is(ExprKind::Sequence);
}

// Copies, choices and casts of bits keep a subnormal number.
bool computes(const Expr& expr) {
  const bool takes_real = std::ranges::any_of(
      expr.operands, [](const Expr& operand) { return operand.type->is(TypeKind::Float); });
  if (!takes_real) return false;
  switch (expr.kind()) {
  case ExprKind::Unary: return true;
  case ExprKind::Binary: return expr.op() != Op::Comma;
  case ExprKind::Cast: return expr.type->is(TypeKind::Float);
  case ExprKind::Builtin:
    return expr.effect() == Effect::Pure ? !expr.is(BuiltinId::BitCast)
                                         : expr.effect() == Effect::Writes && is_single(expr);
  default: return false;
  }
}

class FloatFlusher {
public:
  explicit FloatFlusher(std::string helper) : helper_(std::move(helper)) {}

  void operator()(Expr& expr) const {
    if (!computes(expr)) return;
    const bool adds = expr.op() == Op::Add || expr.op() == Op::Sub;
    for (Expr& operand : expr.operands) {
      // A product may fuse with the sum, and is then not flushed in between.
      if (adds && operand.is(BuiltinId::Flush) && operand[0].op() == Op::Mul)
        operand = std::move(operand[0]);
      else
        flush(operand);
    }
    if (!expr.is(ExprKind::Unary)) flush(expr);
  }

private:
  void flush(Expr& expr) const {
    if (!is_single(expr) || expr.is(BuiltinId::Flush) || is_moderate(expr) ||
        (expr.is(ExprKind::Cast) && expr[0].type->is_integer()))
      return;
    expr = builtin(helper_, float_type(), list(std::move(expr)), Effect::Pure, BuiltinId::Flush);
  }

  std::string helper_;
};

} // namespace

bool flush_floats(Program& program, Function* kernel, bool has_option) {
  if (has_option && !reaches(kernel, may_be_subnormal_double)) return false;
  for (Function* function : call_tree(kernel)) {
    if (!has_option && !function->flushes_floats) continue;
    rewrite(function->body, [&](Expr& expr) {
      if (expr.is(ExprKind::Assign) && expr.op() != Op::None &&
          (is_single(expr) || is_single(expr[1])))
        expr = expand_store(program, std::move(expr));
    });
    rewrite(function->body, FloatFlusher(has_option ? "ftz" : "flush_subnormal"));
    flatten(program, *function);
  }
  return has_option;
}

} // namespace cuport::passes
