#include "translator/passes/ranges.h"

#include "translator/ir/walk.h"

#include <algorithm>
#include <cmath>

namespace cuport::passes {
namespace {

using namespace ir;

constexpr Range kAnything = {-INFINITY, INFINITY};
constexpr double kLargestBlock = 1024;
// Up to here, sums and products of doubles are exact or err on nothing that we ask about.
constexpr Range kExact = {-0x1p52, 0x1p52};

Range combined(Op op, Range a, Range b) {
  const bool natural = a.low >= 0 && b.low >= 0;
  switch (op) {
  case Op::Add: return {a.low + b.low, a.high + b.high};
  case Op::Sub: return {a.low - b.high, a.high - b.low};
  case Op::Mul: {
    const auto [low, high] =
        std::minmax({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
    return {low, high};
  }
  case Op::Div:
    return natural && b.low > 0 ? Range{std::floor(a.low / b.high), std::floor(a.high / b.low)}
                                : kAnything;
  case Op::Rem: return natural && b.low > 0 ? Range{0, std::min(a.high, b.high - 1)} : kAnything;
  case Op::Shl:
    return natural && b.high < 32 ? Range{a.low * std::exp2(b.low), a.high * std::exp2(b.high)}
                                  : kAnything;
  case Op::Shr: return natural ? Range{0, std::floor(a.high / std::exp2(b.low))} : kAnything;
  case Op::BitAnd:
    if (natural) return {0, std::min(a.high, b.high)};
    return a.low >= 0 ? Range{0, a.high} : b.low >= 0 ? Range{0, b.high} : kAnything;
  case Op::BitOr:
  case Op::BitXor:
    return natural ? Range{0, std::exp2(std::ceil(std::log2(std::max(a.high, b.high) + 1))) - 1}
                   : kAnything;
  default: return kAnything;
  }
}

} // namespace

Range range_of_type(const Type* type) {
  if (type->is(TypeKind::Bool)) return {0, 1};
  if (!type->is(TypeKind::Int)) return kAnything;
  const double count = std::exp2(type->bits);
  return type->is_signed ? Range{-count / 2, count / 2 - 1} : Range{0, count - 1};
}

Ranges::Ranges(const Function& function) {
  // A jump may pass over a declaration, or into a loop.
  if (any_stmt(function.body, [](const Stmt& stmt) { return stmt.is(StmtKind::Label); })) return;
  const std::set<const Variable*> assigned = assigned_variables(function.body);
  visit_statements(function.body, [&](const Stmt& stmt) {
    if (stmt.is(StmtKind::For)) learn_counter(stmt);
    if (stmt.is(StmtKind::Declare) && stmt.expr && stmt.variable->type->is_integer() &&
        !assigned.contains(stmt.variable) && !stmt.variable->is_changed_through_pointer)
      variables_[stmt.variable] = of(stmt.expr);
  });
}

// Inside `for (int i = a; i < b; ++i)` and its kin, the counter lies between its start and its end.
void Ranges::learn_counter(const Stmt& loop) {
  if (loop.setup.size() != 1 || !loop.setup[0].is(StmtKind::Declare) || !loop.setup[0].expr ||
      !loop.expr.is(ExprKind::Binary) || loop.step.operands.empty())
    return;
  const Variable* counter = loop.setup[0].variable;
  if (!counter->type->is_integer() || counter->is_changed_through_pointer ||
      loop.expr[0].variable() != counter || loop.step[0].variable() != counter ||
      assigned_variables(loop.body).contains(counter))
    return;
  const Op op = loop.step.op();
  Range change = {1, 1};
  if (loop.step.is(ExprKind::Assign))
    change = of(loop.step[1]);
  else if (!loop.step.is(ExprKind::Step))
    return;
  const bool up = op == Op::Add || op == Op::PreIncrement || op == Op::PostIncrement;
  const bool down = op == Op::Sub || op == Op::PreDecrement || op == Op::PostDecrement;
  const Range start = of(loop.setup[0].expr);
  const Range end = of(loop.expr[1]);
  const Op test = loop.expr.op();
  Range inside{};
  if (up && (test == Op::Less || test == Op::LessEqual))
    inside = {start.low, end.high - (test == Op::Less ? 1 : 0)};
  else if (down && (test == Op::Greater || test == Op::GreaterEqual))
    inside = {end.low + (test == Op::Greater ? 1 : 0), start.high};
  else
    return;
  const Range stepped = combined(up ? Op::Add : Op::Sub, inside, change);
  const bool tests_itself =
      any_expr(loop.expr[1], [&](const Expr& part) { return part.variable() == counter; });
  if (change.low >= 0 && !tests_itself && stepped.within(range_of_type(counter->type)))
    variables_[counter] = inside;
}

Range Ranges::of(const Expr& expr) const {
  const Range whole = range_of_type(expr.type);
  if (!expr.type->is_integer()) return whole;
  const Range found = unwrapped(expr);
  return found.within(whole) && found.within(kExact) ? found : whole;
}

Range Ranges::unwrapped(const Expr& expr) const {
  if (expr.value) return {static_cast<double>(*expr.value), static_cast<double>(*expr.value)};
  if (expr.is(Intrinsic::Lane)) return {0, 31};
  if (expr.is(Intrinsic::ThreadIndex)) return {0, kLargestBlock - 1};
  if (expr.is(Intrinsic::BlockSize)) return {1, kLargestBlock};
  switch (expr.kind()) {
  case ExprKind::Named: return of(expr.constant()->value);
  case ExprKind::Cast: return of(expr[0]);
  case ExprKind::Binary: return combined(expr.op(), of(expr[0]), of(expr[1]));
  case ExprKind::Var: {
    const auto found = variables_.find(expr.variable());
    return found == variables_.end() ? kAnything : found->second;
  }
  case ExprKind::Conditional: {
    const Range a = of(expr[1]);
    const Range b = of(expr[2]);
    return {std::min(a.low, b.low), std::max(a.high, b.high)};
  }
  default: return kAnything;
  }
}

} // namespace cuport::passes
