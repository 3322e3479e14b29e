#include "translator/passes/sync/lockstep.h"

#include "translator/ir/build.h"
#include "translator/ir/effects.h"
#include "translator/ir/place.h"
#include "translator/passes/flatten.h"
#include "translator/passes/sync/lanes/hazards.h"

#include <algorithm>

namespace cuport::passes {
namespace {

using namespace ir;

bool is_volatile_place(const Expr& expr) {
  return is_place(expr) && access_of(expr).space != Space::Private && access_of(expr).is_volatile;
}

bool stores_volatile(const Expr& expr) { return is_store(expr) && is_volatile_place(expr[0]); }

bool loads_volatile(const Expr& expr, bool is_loaded = true) {
  if (is_loaded && is_volatile_place(expr)) return true;
  for (std::size_t i = 0; i < expr.operands.size(); ++i)
    if (loads_volatile(expr[i],
                       !uses_as_place(expr, i) || (is_store(expr) && expr.op() != Op::None)))
      return true;
  return false;
}

Stmt meeting() { return evaluate(intrinsic(Intrinsic::Converge, void_type())); }

// Works out now whatever takes a load from memory that other lanes reach, or has an effect.
void settle_early(Program& program, Block& out, Expr& expr, const char* name) {
  if (may_change_something(expr) || any_expr(expr, [](const Expr& part) {
        return is_place(part) && access_of(part).space != Space::Private;
      }))
    expr = spill(program, out, std::move(expr), name);
}

void settle_address(Program& program, Block& out, Expr& place) {
  if (place.is(ExprKind::Var)) return;
  if (place.is(ExprKind::Member))
    settle_address(program, out, place[0]);
  else if (place[0].is(ExprKind::Decay))
    settle_address(program, out, place[0][0]);
  else
    settle_early(program, out, place[0], "target");
  if (place.is(ExprKind::Index)) settle_early(program, out, place[1], "position");
}

// Has the lanes meet once they know what to store and where, and if asked again when it is stored.
Expr store_in_step(Program& program, Expr store, bool meets_after) {
  Block out;
  const bool is_step = store.is(ExprKind::Step);
  Expr value = is_step ? integer(1) : std::move(store[1]);
  if (!is_constant(value)) value = spill(program, out, std::move(value));
  settle_address(program, out, store[0]);
  Expr result = value;
  if (store.op() != Op::None) {
    const bool rises = store.op() == Op::PreIncrement || store.op() == Op::PostIncrement;
    const Op op = !is_step ? store.op() : rises ? Op::Add : Op::Sub;
    const bool yields_old = store.op() == Op::PostIncrement || store.op() == Op::PostDecrement;
    const Expr old = yields_old ? spill(program, out, store[0], "old") : store[0];
    value = spill(program, out, convert(binary(op, old, std::move(value)), store.type));
    result = yields_old ? old : value;
  }
  append(out, list(meeting(), evaluate(assign(std::move(store[0]), std::move(value)))));
  if (meets_after) out.push_back(meeting());
  return sequence(std::move(out), std::move(result));
}

Expr after_meeting(Expr expr) { return sequence(list(meeting()), std::move(expr)); }

void converge_at_volatile(Program& program, Block& block) {
  for (Stmt& stmt : block) {
    for (Expr* expr : {&stmt.expr, &stmt.step}) {
      const bool has_loads = loads_volatile(*expr);
      rewrite(*expr, [&](Expr& part) {
        if (stores_volatile(part)) part = store_in_step(program, std::move(part), true);
      });
      if (has_loads) *expr = after_meeting(std::move(*expr));
    }
    for (Block* inner : {&stmt.setup, &stmt.body, &stmt.otherwise})
      converge_at_volatile(program, *inner);
  }
}

void converge_at_hazards(Program& program, const lanes::Hazards& hazards, Expr& expr) {
  const bool is_hazard = hazards.accesses.contains(&expr);
  // A compound assignment loads its place too.
  const bool loads_first = is_store(expr) && hazards.accesses.contains(expr.operands.data());
  for (std::size_t i = 0; i < expr.operands.size(); ++i) {
    if (i == 0 && is_store(expr))
      for (Expr& part : expr[0].operands) converge_at_hazards(program, hazards, part);
    else
      converge_at_hazards(program, hazards, expr[i]);
  }
  Block before;
  if (loads_first) {
    if (expr.is(ExprKind::Assign)) expr[1] = spill(program, before, std::move(expr[1]));
    before.push_back(meeting());
  }
  if (is_hazard && is_store(expr)) {
    expr = store_in_step(program, std::move(expr), false);
  } else if (is_hazard) {
    for (Expr& operand : expr.operands)
      if (expr.is(ExprKind::Builtin)) operand = spill(program, before, std::move(operand));
    before.push_back(meeting());
  }
  if (!before.empty()) expr = sequence(std::move(before), std::move(expr));
}

void converge_at_hazards(Program& program, const lanes::Hazards& hazards, Block& block) {
  Block out;
  for (Stmt& stmt : block) {
    converge_at_hazards(program, hazards, stmt.expr);
    converge_at_hazards(program, hazards, stmt.step);
    for (Block* inner : {&stmt.setup, &stmt.body, &stmt.otherwise})
      converge_at_hazards(program, hazards, *inner);
    if (hazards.statements.contains(&stmt)) out.emplace_back(meeting()).location = stmt.location;
    out.push_back(std::move(stmt));
  }
  block = std::move(out);
}

void tidy(Program& program, Function& function) {
  flatten(program, function);
  rewrite_statements(function.body, [](Stmt stmt, Block& out) {
    if (out.empty() || !stmt.expr.is(Intrinsic::Converge) ||
        !out.back().expr.is(Intrinsic::Converge))
      out.push_back(std::move(stmt));
  });
}

} // namespace

void keep_volatile_in_step(Program& program, Function* kernel) {
  if (kernel->is_convergent) return;
  const std::vector<Function*> functions = call_tree(kernel);
  const auto loads = [](const Function* function) {
    return any_stmt(function->body, [](const Stmt& stmt) { return loads_volatile(stmt.expr); });
  };
  if (!reaches(kernel, stores_volatile) || std::ranges::none_of(functions, loads)) return;
  for (Function* function : functions) {
    converge_at_volatile(program, function->body);
    tidy(program, *function);
  }
}

bool keep_hazards_in_step(Program& program, Function* kernel) {
  if (kernel->is_convergent) return false;
  const lanes::Hazards hazards = lanes::find_hazards(kernel);
  if (hazards.statements.empty() && hazards.accesses.empty()) return false;
  // Nothing is tidied, and so freed, while its address may still be looked for.
  const std::vector<Function*> functions = call_tree(kernel);
  for (Function* function : functions) converge_at_hazards(program, hazards, function->body);
  for (Function* function : functions) tidy(program, *function);
  return true;
}

} // namespace cuport::passes
