#include "translator/ir/compare.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace cuport::ir {
namespace {

class Comparison {
public:
  bool operator()(const Expr& left, const Expr& right) {
    return left.kind() == right.kind() && left.type == right.type && same_detail(left, right) &&
           all(left.operands, right.operands) && all(left.statements(), right.statements());
  }

  bool operator()(const Stmt& left, const Stmt& right) {
    return left.kind == right.kind && left.unroll == right.unroll &&
           (*this)(left.variable, right.variable) && all(left.setup, right.setup) &&
           (*this)(left.expr, right.expr) && (*this)(left.step, right.step) &&
           all(left.body, right.body) && all(left.otherwise, right.otherwise);
  }

  // Two declarations, which from now on stand for each other.
  bool operator()(const Variable* left, const Variable* right) {
    if (left == nullptr || right == nullptr) return left == right;
    const auto key = [](const Variable* variable) {
      return std::tie(variable->name, variable->type, variable->storage, variable->is_const,
                      variable->is_volatile, variable->is_restrict, variable->alignment);
    };
    return key(left) == key(right) && twins_.try_emplace(left, right).first->second == right;
  }

  template <class Items> bool all(const Items& left, const Items& right) {
    return std::ranges::equal(left, right, std::ref(*this));
  }

private:
  bool same_detail(const Expr& left, const Expr& right) const {
    switch (left.kind()) {
    case ExprKind::Literal:
    case ExprKind::String: return left.text() == right.text();
    case ExprKind::Named: return left.constant() == right.constant();
    case ExprKind::Var: return uses(left.variable(), right.variable());
    case ExprKind::Member:
    case ExprKind::Aggregate: return left.field() == right.field();
    case ExprKind::Call: return left.function() == right.function();
    case ExprKind::Builtin: return left.builtin() == right.builtin();
    case ExprKind::Intrinsic:
      return right.is(left.intrinsic().which) && left.intrinsic().axis == right.intrinsic().axis;
    default: return left.op() == right.op();
    }
  }

  bool uses(const Variable* left, const Variable* right) const {
    const auto found = twins_.find(left);
    return right == (found == twins_.end() ? left : found->second);
  }

  std::map<const Variable*, const Variable*> twins_;
};

} // namespace

bool same(const Expr& left, const Expr& right) { return Comparison()(left, right); }

bool same(const Function& left, const Function& right) {
  Comparison compare;
  return left.name == right.name && left.result == right.result &&
         left.flushes_floats == right.flushes_floats && left.is_convergent == right.is_convergent &&
         compare.all(left.parameters, right.parameters) && compare.all(left.body, right.body);
}

bool is_zero(const Expr& expr) {
  switch (expr.kind()) {
  case ExprKind::Null: return true;
  case ExprKind::Literal: return expr.value == 0 || expr.text() == "0.0" || expr.text() == "0.0f";
  case ExprKind::Cast:
  case ExprKind::Aggregate: return std::ranges::all_of(expr.operands, is_zero);
  default: return false;
  }
}

} // namespace cuport::ir
