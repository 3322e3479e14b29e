#include "translator/passes/numerics/doubles.h"

#include "translator/ir/walk.h"

#include <algorithm>
#include <cstdlib>

namespace cuport::passes {
namespace {

using namespace ir;

bool is_double(const Expr& expr) { return expr.type == float_type(64); }
bool is_float(const Expr& expr) { return expr.type == float_type(32); }

std::optional<double> literal_value(const Expr& expr) {
  if (expr.is(ExprKind::Named)) return literal_value(expr.constant()->value);
  if (expr.is(ExprKind::Unary) && expr.op() == Op::Negate) return literal_value(expr[0]);
  if (expr.is(ExprKind::Cast) && is_double(expr)) return literal_value(expr[0]);
  if (!expr.is(ExprKind::Literal)) return std::nullopt;
  return std::strtod(expr.text().c_str(), nullptr);
}

bool holds_a_float(const Expr& expr) {
  if (const std::optional<double> value = literal_value(expr))
    return static_cast<float>(*value) == *value;
  return is_float(expr) || (expr.is(ExprKind::Cast) && is_float(expr[0]));
}

bool has_float_operands(const Expr& expr) {
  return std::ranges::all_of(expr.operands, holds_a_float);
}

// C++ widens a float for these when the other argument is no float, as in pow(x, 2).
bool is_mixed_call(const Expr& expr) {
  static const std::set<std::string> kFunctions = {"atan2", "copysign", "fdim",  "fmax",
                                                   "fmin",  "fmod",     "hypot", "pow"};
  return expr.is(ExprKind::Builtin) && kFunctions.contains(expr.builtin().spelling);
}

} // namespace

bool needs_doubles(Function* kernel) {
  std::set<const Expr*> harmless;
  const auto excuse = [&](const Expr& expr) {
    for (const Expr* part = &expr; is_double(*part); part = &(*part)[0]) {
      harmless.insert(part);
      if (part->operands.empty()) break;
    }
  };
  const auto excuse_operands = [&](const Expr& expr) {
    for (const Expr& operand : expr.operands) excuse(operand);
  };
  // One operation on floats rounds to the same float, whether or not it passes through a double.
  reaches(kernel, [&](const Expr& expr) {
    if (expr.is(ExprKind::Cast) && is_float(expr)) {
      if (literal_value(expr[0])) excuse(expr[0]);
      if ((expr[0].is(ExprKind::Binary) || is_mixed_call(expr[0])) && has_float_operands(expr[0])) {
        harmless.insert(&expr[0]);
        excuse_operands(expr[0]);
      }
    }
    if (expr.is(ExprKind::Aggregate))
      for (const Expr& member : expr.operands)
        if (member.is(ExprKind::Literal) && literal_value(member) == 0.0) excuse(member);
    const bool ends_there = expr.is(ExprKind::Assign) ? is_float(expr) : is_comparison(expr.op());
    if (ends_there && has_float_operands(expr)) excuse_operands(expr);
    return false;
  });
  return reaches(kernel,
                 [&](const Expr& expr) { return is_double(expr) && !harmless.contains(&expr); });
}

} // namespace cuport::passes
