#include "translator/passes/sync/guards.h"

#include "translator/ir/build.h"
#include "translator/ir/place.h"
#include "translator/ir/walk.h"

#include <algorithm>

namespace cuport::passes {
namespace {

using namespace ir;

bool is_thread_index(const Expr& expr) {
  return expr.is(Intrinsic::ThreadIndex) || expr.is(Intrinsic::Lane);
}

bool is_test(const Expr& expr) {
  return is_comparison(expr.op()) || (expr.is(ExprKind::Cast) && expr.type->is(TypeKind::Bool));
}

class GuardSearch {
public:
  explicit GuardSearch(Function* kernel)
      : testing_(functions_reaching(kernel, is_test)),
        indexing_(functions_reaching(kernel, is_thread_index)) {}

  // Whether a statement has a test of the thread's index other than an upper bound.
  bool is_unsafe(const Stmt& stmt) {
    visit_statements(stmt, [&](const Stmt& each) {
      if (each.is(StmtKind::Declare) && is_personal(each.expr))
        personal_[each.variable] = rises(each.expr) && !each.variable->is_changed_through_pointer;
    });
    visit(stmt, [&](const Expr& expr) {
      if (!is_store(expr) || !is_personal(expr) || access_of(expr[0]).space != Space::Private)
        return;
      const Variable* root = root_variable(expr[0]);
      if (root == nullptr) {
        stores_indirectly_ = true;
        return;
      }
      const bool keeps_rising =
          expr.is(ExprKind::Step) ||
          (expr.op() == Op::Add ? !is_personal(expr[1]) : expr.op() == Op::None && rises(expr[1]));
      personal_.try_emplace(root, true).first->second &= keeps_rising;
    });
    return any_expr(stmt, [&](const Expr& expr) {
      if (expr.is(ExprKind::Call)) {
        stores_indirectly_ |= is_personal(expr);
        return testing_.contains(expr.function()) && is_personal(expr);
      }
      return is_test(expr) && expr[0].type->kind != TypeKind::Float && is_personal(expr) &&
             !is_upper_bound(expr);
    });
  }

private:
  bool is_personal(const Expr& expr) const {
    // What is loaded is beyond that runtime's reckoning.
    if (is_place(expr) && access_of(expr).space != Space::Private) return false;
    return is_thread_index(expr) || indexing_.contains(expr.function()) ||
           personal_.contains(expr.variable()) ||
           (stores_indirectly_ && expr.variable() != nullptr &&
            expr.variable()->is_changed_through_pointer) ||
           std::ranges::any_of(expr.operands, [&](const Expr& each) { return is_personal(each); });
  }

  // The thread's index, plus what all threads share.
  bool rises(const Expr& expr) const {
    if (expr.is(Intrinsic::ThreadIndex)) return true;
    if (expr.is(ExprKind::Var))
      return personal_.contains(expr.variable()) && personal_.at(expr.variable());
    if (expr.is(ExprKind::Cast)) return expr.type->bits >= 32 && rises(expr[0]);
    if (!expr.is(ExprKind::Binary) || expr.op() != Op::Add) return false;
    return is_personal(expr[0]) ? rises(expr[0]) && !is_personal(expr[1]) : rises(expr[1]);
  }

  bool is_upper_bound(const Expr& test) const {
    return (test.op() == Op::Less || test.op() == Op::GreaterEqual) && rises(test[0]) &&
           !is_personal(test[1]) && !is_lower_bound(test);
  }

  static bool is_lower_bound(const Expr& test) { return test[1].value.value_or(2) <= 1; }

  const std::set<const Function*> testing_;
  const std::set<const Function*> indexing_;
  std::map<const Variable*, bool> personal_; // Whether each rises with the index.
  bool stores_indirectly_ = false;
};

} // namespace

void keep_guards(Function* kernel) {
  GuardSearch search(kernel);
  if (std::ranges::any_of(kernel->body, [&](const Stmt& stmt) { return search.is_unsafe(stmt); }))
    kernel->body.insert(kernel->body.begin(),
                        evaluate(builtin("keep_guards", void_type(), {}, Effect::Fence)));
}

} // namespace cuport::passes
