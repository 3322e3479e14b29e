#include "translator/passes/inline_wrappers.h"

#include "translator/ir/build.h"
#include "translator/ir/effects.h"
#include "translator/ir/place.h"
#include "translator/passes/flatten.h"

#include <utility>

namespace cuport::passes {
namespace {

using namespace ir;

const Expr* wrapped_expression(const Function& function) {
  if (!function.is_library || function.body.size() != 1) return nullptr;
  const Stmt& only = function.body[0];
  const bool fits =
      only.is(function.result->is(TypeKind::Void) ? StmtKind::Evaluate : StmtKind::Return);
  return fits ? &only.expr : nullptr;
}

// How a wrapper's expression uses one of its parameters.
struct Uses {
  int count = 0;
  bool needs_variable = false; // It is changed, or its address is taken.
  bool is_delayed = false;     // Something may happen before it is read, or it may not be read.
};

void count_uses(const Expr& expr, const Variable* parameter, bool delayed, Uses& uses) {
  if (expr.variable() == parameter) {
    ++uses.count;
    uses.is_delayed |= delayed;
  }
  if (is_store(expr) || expr.is(ExprKind::AddressOf) || expr.is(ExprKind::Decay))
    uses.needs_variable |= root_variable(expr[0]) == parameter;
  for (std::size_t i = 0; i < expr.operands.size(); ++i) {
    bool after_others = i > 0 && (expr.is(ExprKind::Conditional) || is_logical(expr.op()));
    for (std::size_t other = 0; other < expr.operands.size(); ++other)
      after_others |= other != i && may_change_something(expr[other]);
    count_uses(expr[i], parameter, delayed || after_others, uses);
  }
}

// Nothing that a callee does can change it, and repeating it costs nothing.
bool is_settled(const Expr& expr) {
  if (expr.is(ExprKind::AddressOf)) return expr[0].is(ExprKind::Var);
  if (expr.is(ExprKind::Cast)) return is_settled(expr[0]);
  if (!expr.is(ExprKind::Var)) return is_constant(expr);
  return expr.variable()->storage == Storage::Automatic && !expr.variable()->is_addressed;
}

bool order_matters(const std::vector<Expr>& arguments) {
  EffectAnalysis analysis;
  Effects earlier;
  for (const Expr& argument : arguments) {
    const Effects own = analysis.of(argument);
    if (own.conflicts_with(earlier)) return true;
    earlier.add(own);
  }
  return false;
}

Expr inlined(Program& program, Expr call, Expr body) {
  const bool in_order = order_matters(call.operands);
  const bool has_effects = may_change_something(body);
  Block before;
  std::map<const Variable*, Expr> values;
  for (std::size_t i = 0; i < call.operands.size(); ++i) {
    const Variable* parameter = call.function()->parameters[i];
    Expr argument = std::move(call[i]);
    Uses uses;
    count_uses(body, parameter, false, uses);
    const bool moves_freely = !has_effects && !may_change_something(argument) && uses.count <= 1;
    const bool in_place =
        is_settled(argument) || moves_freely || (uses.count == 1 && !uses.is_delayed);
    if (uses.needs_variable || !in_place || (in_order && !is_constant(argument))) {
      Variable* copy = program.add(*parameter);
      copy->is_restrict = false;
      before.push_back(declare(copy, std::move(argument)));
      argument = var(copy);
    }
    values[parameter] = std::move(argument);
  }
  rewrite(body, [&](Expr& expr) {
    if (const auto found = values.find(expr.variable()); found != values.end())
      expr = found->second;
    else if (expr.is(ExprKind::Deref))
      expr = deref(std::move(expr[0]));
  });
  if (call.type->is(TypeKind::Void)) before.push_back(evaluate(std::exchange(body, {})));
  return sequence(std::move(before), std::move(body));
}

// Inlining leaves variables that are no longer reached through any pointer.
void find_addressed(Function& function) {
  const auto forget = [](Variable* variable) {
    if (variable != nullptr && variable->storage == Storage::Automatic)
      variable->is_addressed = false;
  };
  for (Variable* parameter : function.parameters) forget(parameter);
  visit_statements(function.body, [&](const Stmt& stmt) { forget(stmt.variable); });
  std::set<const Expr*> indexed;
  visit(function.body, [&](const Expr& expr) {
    if (expr.is(ExprKind::Index)) indexed.insert(&expr[0]);
    const bool escapes =
        expr.is(ExprKind::AddressOf) || (expr.is(ExprKind::Decay) && !indexed.contains(&expr));
    if (Variable* root = escapes ? root_variable(expr[0]) : nullptr) root->is_addressed = true;
  });
}

} // namespace

void inline_wrappers(Program& program, Function& function) {
  rewrite(function.body, [&](Expr& expr) {
    const Expr* body = expr.is(ExprKind::Call) ? wrapped_expression(*expr.function()) : nullptr;
    if (body != nullptr)
      expr = inlined(program, std::move(expr), *body);
    else if (expr.is(ExprKind::Deref))
      expr = deref(std::move(expr[0]));
  });
  find_addressed(function);
  flatten(program, function);
}

} // namespace cuport::passes
