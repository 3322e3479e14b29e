#include "translator/passes/sync/waves/runs.h"

#include <bit>

namespace cuport::passes {
namespace {

using namespace ir;

bool is_along_x(const Expr& expr, Intrinsic which) {
  return expr.is(which) && expr.intrinsic().axis == 0;
}

// Every integer type wraps at a multiple of a run's length, so such a cast keeps the patterns.
bool is_integer_cast(const Expr& expr) {
  return expr.is(ExprKind::Cast) && expr.type->is(TypeKind::Int) && expr[0].type->is(TypeKind::Int);
}

// The result of a call such as warp_index(), whose function is one expression of no parameters.
const Expr* called_formula(const Expr& expr) {
  if (!expr.is(ExprKind::Call) || !expr.operands.empty()) return nullptr;
  for (const Stmt& stmt : expr.function()->body)
    if (!stmt.is(StmtKind::Comment))
      return stmt.is(StmtKind::Return) && stmt.expr ? &stmt.expr : nullptr;
  return nullptr;
}

void include_if(bool holds, std::set<const Variable*>& variables, const Variable& variable) {
  if (holds)
    variables.insert(&variable);
  else
    variables.erase(&variable);
}

} // namespace

Runs::Runs(const Function& kernel, unsigned length, ExprTest varies)
    : ranges_(kernel), length_(length), varies_(std::move(varies)) {}

void Runs::learn(const Variable& variable, const Expr& value) {
  if (!value || !variable.type->is(TypeKind::Int) || variable.is_changed_through_pointer) return;
  include_if(counts(value), counters_, variable);
  include_if(is_multiple(value), multiples_, variable);
}

std::optional<std::int64_t> Runs::constant(const Expr& expr) const {
  if (!expr.type->is(TypeKind::Int)) return std::nullopt;
  if (expr.value) return expr.value;
  const Range range = ranges_.of(expr);
  return range.low == range.high ? std::optional(static_cast<std::int64_t>(range.low))
                                 : std::nullopt;
}

bool Runs::leaves_remainder(const Expr& expr, unsigned remainder) const {
  const std::optional<std::int64_t> known = constant(expr);
  return known && static_cast<std::uint64_t>(*known) % length_ == remainder;
}

bool Runs::shifts_out_position(const Expr& count) const {
  return constant(count).value_or(0) >= std::countr_zero(length_);
}

// A multiple, plus the thread's position in its run.
bool Runs::counts(const Expr& expr) const {
  if (is_along_x(expr, Intrinsic::ThreadIndex)) return true;
  if (expr.is(Intrinsic::Lane)) return length_ == 32;
  if (expr.is(ExprKind::Var)) return counters_.contains(expr.variable());
  if (is_integer_cast(expr)) return counts(expr[0]);
  if (const Expr* formula = called_formula(expr)) return counts(*formula);
  if (!expr.is(ExprKind::Binary) || !expr.type->is(TypeKind::Int)) return false;
  switch (expr.op()) {
  case Op::Add:
    return counts(expr[0]) ? is_multiple(expr[1]) : counts(expr[1]) && is_multiple(expr[0]);
  case Op::Sub: return counts(expr[0]) && is_multiple(expr[1]);
  case Op::Rem: return counts(expr[0]) && is_multiple(expr[1]) && ranges_.of(expr[0]).low >= 0;
  case Op::BitAnd: return counts(expr[0]) && leaves_remainder(expr[1], length_ - 1);
  default: return false;
  }
}

// A multiple of the length, and the same throughout a run.
bool Runs::is_multiple(const Expr& expr) const {
  if (is_along_x(expr, Intrinsic::BlockSize) || leaves_remainder(expr, 0)) return true;
  if (expr.is(ExprKind::Var)) return multiples_.contains(expr.variable());
  if (is_integer_cast(expr)) return is_multiple(expr[0]);
  if (!expr.is(ExprKind::Binary) || !expr.type->is(TypeKind::Int)) return false;
  switch (expr.op()) {
  case Op::Add:
  case Op::Sub: return is_multiple(expr[0]) && is_multiple(expr[1]);
  case Op::Mul:
  case Op::BitAnd: return (is_multiple(expr[0]) || is_multiple(expr[1])) && !varies_(expr);
  case Op::Shl: return shifts_out_position(expr[1]) && !varies_(expr[0]);
  default: return false;
  }
}

bool Runs::splits_between_runs(const Expr& counter, Op test, const Expr& bound) const {
  if (!counts(counter)) return false;
  return test == Op::Less || test == Op::GreaterEqual ? is_multiple(bound)
                                                      : leaves_remainder(bound, length_ - 1);
}

// A vote, or a shuffle in which every lane reads the same one.
bool Runs::evens_out_in_warp(const Expr& operation) const {
  if (operation.is(Intrinsic::Ballot)) return !varies_(operation[0]);
  return operation.is(Intrinsic::Shuffle) && !varies_(operation[2]) && constant(operation[3]) == 32;
}

bool Runs::evens_out(const Expr& expr) const {
  if (expr.is(Intrinsic::ThreadIndex)) return expr.intrinsic().axis != 0;
  if (is_warp_sync(expr)) return length_ == 32 && evens_out_in_warp(expr);
  if (const Expr* formula = called_formula(expr)) return !varies_(*formula);
  if (!expr.is(ExprKind::Binary)) return false;
  switch (expr.op()) {
  // A signed quotient is rounded towards zero, which would split a run of negative numbers.
  case Op::Div: return counts(expr[0]) && is_multiple(expr[1]) && ranges_.of(expr[0]).low >= 0;
  case Op::Shr: return counts(expr[0]) && shifts_out_position(expr[1]);
  case Op::BitAnd: return counts(expr[0]) && is_multiple(expr[1]);
  case Op::Less:
  case Op::GreaterEqual:
    return splits_between_runs(expr[0], Op::Less, expr[1]) ||
           splits_between_runs(expr[1], Op::Greater, expr[0]);
  case Op::Greater:
  case Op::LessEqual:
    return splits_between_runs(expr[0], Op::Greater, expr[1]) ||
           splits_between_runs(expr[1], Op::Less, expr[0]);
  default: return false;
  }
}

} // namespace cuport::passes
