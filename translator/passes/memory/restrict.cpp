#include "translator/passes/memory/restrict.h"

#include "translator/ir/build.h"
#include "translator/ir/place.h"
#include "translator/ir/walk.h"

#include <algorithm>

namespace cuport::passes {
namespace {

using namespace ir;

bool is_talk(const Expr& expr) {
  return is_sync(expr) || (expr.is(ExprKind::Builtin) && orders_accesses(expr.effect())) ||
         (is_place(expr) && access_of(expr).is_volatile);
}

std::vector<Variable*> device_variables(Function* kernel) {
  std::set<Variable*> found;
  for (const Function* function : call_tree(kernel))
    visit(function->body, [&](const Expr& expr) {
      if (expr.variable() != nullptr && expr.variable()->storage == Storage::Device)
        found.insert(expr.variable());
    });
  return {found.begin(), found.end()};
}

} // namespace

bool talks_to_other_threads(Function* kernel) {
  return functions_reaching(kernel, is_talk).contains(kernel);
}

bool may_wait_without_barrier(Function* kernel) {
  bool found = false;
  for (const Function* function : call_tree(kernel)) {
    std::set<const Expr*> unused;
    visit_statements(function->body, [&](const Stmt& stmt) {
      if (stmt.is(StmtKind::Evaluate)) unused.insert(&stmt.expr);
    });
    visit(function->body, [&](const Expr& expr) {
      found |= (expr.effect() == Effect::Atomic && !unused.contains(&expr)) ||
               (expr.is(ExprKind::Builtin) && expr.effect() == Effect::Fence) ||
               (is_place(expr) && access_of(expr).is_volatile);
    });
  }
  return found;
}

void settle_restrict(Function* kernel, bool loads_pointers) {
  const bool may_wait = may_wait_without_barrier(kernel);
  std::vector<Variable*> pointers = device_variables(kernel);
  for (Variable* variable : pointers) {
    // The host may pass a variable's address as an argument too.
    const auto may_conflict = [&](const Variable* parameter) {
      return parameter->type->is_pointer() && !parameter->is_restrict &&
             (parameter->is_written || variable->is_written);
    };
    variable->is_restrict =
        (variable->is_const && !variable->is_written) ||
        (!loads_pointers && !may_wait && std::ranges::none_of(kernel->parameters, may_conflict));
    variable->is_restrict &= !variable->is_volatile;
  }

  const std::set<const Function*> talking = functions_reaching(kernel, is_talk);
  if (!talking.contains(kernel)) return;
  for (Function* function : call_tree(kernel))
    if (function != kernel && talking.contains(function))
      for (Variable* parameter : function->parameters) parameter->is_restrict = false;

  std::ranges::copy_if(kernel->parameters, std::back_inserter(pointers),
                       [](const Variable* parameter) { return parameter->type->is_pointer(); });
  // Beside pointers that are restrict and only read, one more gains nothing by the word.
  const auto others = std::ranges::count_if(
      pointers, [](const Variable* each) { return each->is_written || !each->is_restrict; });
  if ((others > 1 || loads_pointers) && !may_wait) return;
  for (Variable* pointer : pointers) pointer->is_restrict &= !pointer->is_written;
}

void let_restricted_pointers_escape(Function& kernel) {
  Block front;
  for (Variable* parameter : kernel.parameters)
    if (parameter->is_restrict && parameter->is_written && parameter->type->is_pointer() &&
        !parameter->type->is_tagged())
      front.push_back(evaluate(
          builtin("shared_with_other_threads", void_type(), list(var(parameter)), Effect::Fence)));
  append(front, std::move(kernel.body));
  kernel.body = std::move(front);
}

} // namespace cuport::passes
