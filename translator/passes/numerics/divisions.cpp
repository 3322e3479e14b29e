#include "translator/passes/numerics/divisions.h"

#include "translator/ir/build.h"
#include "translator/passes/flatten.h"
#include "translator/passes/ranges.h"

#include <bit>
#include <ranges>

namespace cuport::passes {
namespace {

using namespace ir;

// Finds the 32-bit values that a compiler knows either exactly, in a specialised variant, or not at
// all: the kernel's arguments, and sums and products of them.
class LaunchValues {
public:
  explicit LaunchValues(Function* kernel) {
    const std::vector<Function*> callees_first = call_tree(kernel);
    for (const Function* function : callees_first | std::views::reverse) learn(*function);
  }

  bool holds(const Expr& expr) const {
    if (expr.value) return true;
    if (!expr.type->is(TypeKind::Int) || expr.type->bits != 32) return false;
    if (expr.is(ExprKind::Cast)) return holds(expr[0]);
    if (!expr.is(ExprKind::Binary)) return is_in_argument(expr);
    return (expr.op() == Op::Add || expr.op() == Op::Sub || expr.op() == Op::Mul) &&
           holds(expr[0]) && holds(expr[1]);
  }

private:
  bool is_in_argument(const Expr& expr) const {
    return expr.is(ExprKind::Member) ? is_in_argument(expr[0]) : found_.contains(expr.variable());
  }

  // Its callers have been seen.
  void learn(const Function& function) {
    const std::set<const Variable*> assigned = assigned_variables(function.body);
    const auto add = [&](const Variable* variable) {
      if (!assigned.contains(variable) && !variable->is_changed_through_pointer)
        found_.insert(variable);
    };
    for (const Variable* parameter : function.parameters)
      if (!given_others_.contains(parameter)) add(parameter);
    visit_statements(function.body, [&](const Stmt& stmt) {
      if (stmt.is(StmtKind::Declare) && stmt.expr && holds(stmt.expr)) add(stmt.variable);
    });
    visit(function.body, [&](const Expr& expr) {
      for (std::size_t i = 0; expr.is(ExprKind::Call) && i < expr.operands.size(); ++i)
        if (!holds(expr[i])) given_others_.insert(expr.function()->parameters[i]);
    });
  }

  std::set<const Variable*> found_;
  std::set<const Variable*> given_others_; // Parameters.
};

// The compiler finds a quotient by a constant of 32 bits, or by a power of two, in other ways.
bool may_be_narrowed(const Expr& division, const Ranges& ranges, const LaunchValues& launch) {
  if (division.op() != Op::Div && division.op() != Op::Rem) return false;
  const Expr &dividend = division[0], &divisor = division[1];
  const Type* type = divisor.type;
  if (!type->is(TypeKind::Int) || division.value) return false;
  constexpr Range kNatural = {0, 0x1p31 - 1};
  const bool natural_dividend = ranges.of(dividend).within(kNatural);
  const bool natural_divisor = ranges.of(divisor).within(kNatural);
  if (natural_dividend && natural_divisor) return false;
  if (type->bits == 64)
    return !divisor.value ||
           !(type->is_signed ? *divisor.value > 0
                             : std::has_single_bit(std::uint64_t(*divisor.value)));
  if (launch.holds(divisor)) return false;
  return !type->is_signed || (division.op() == Op::Div && !natural_dividend && !natural_divisor);
}

} // namespace

void guard_divisions(Program& program, Function* kernel) {
  const LaunchValues launch(kernel);
  for (Function* function : call_tree(kernel)) {
    const Ranges ranges(*function);
    const auto is_at_risk = [&](const Expr& expr) { return may_be_narrowed(expr, ranges, launch); };
    if (!any_expr(function->body, is_at_risk)) continue;
    rewrite(function->body, [&](Expr& expr) {
      if (expr.is(ExprKind::Assign) && is_at_risk(expr))
        expr = expand_store(program, std::move(expr));
    });
    rewrite(function->body, [&](Expr& expr) {
      if (!expr.is(ExprKind::Binary) || !is_at_risk(expr)) return;
      const std::string name = expr.op() == Op::Div ? "quotient_" : "remainder_";
      expr = builtin(name + scalar_name(expr.type), expr.type, std::move(expr.operands));
    });
    flatten(program, *function);
  }
}

} // namespace cuport::passes
