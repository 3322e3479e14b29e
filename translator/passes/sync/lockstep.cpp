#include "translator/passes/sync/lockstep.h"

#include "translator/ir/build.h"
#include "translator/ir/compare.h"
#include "translator/ir/place.h"
#include "translator/passes/flatten.h"

#include <algorithm>

namespace cuport::passes {
namespace {

using namespace ir;

bool is_shared_place(const Expr& expr) {
  return is_place(expr) && access_of(expr).space != Space::Private;
}
bool is_volatile_place(const Expr& expr) {
  return is_shared_place(expr) && access_of(expr).is_volatile;
}
bool is_volatile_or_local_place(const Expr& expr) {
  return is_volatile_place(expr) || (is_place(expr) && access_of(expr).space == Space::Local);
}

// Picks out the places that the lanes of a warp reach together.
using PlaceTest = bool (*)(const Expr&);

bool stores(PlaceTest test, const Expr& expr) { return is_store(expr) && test(expr[0]); }

bool loads(PlaceTest test, const Expr& expr, bool is_loaded = true) {
  if (is_loaded && test(expr)) return true;
  for (std::size_t i = 0; i < expr.operands.size(); ++i)
    if (loads(test, expr[i], !uses_as_place(expr, i) || (is_store(expr) && expr.op != Op::None)))
      return true;
  return false;
}

Stmt signal(Intrinsic which) { return evaluate(intrinsic(which, void_type())); }

bool is_atomic(const Expr& expr) {
  return expr.is(ExprKind::Builtin) && expr.effect == Effect::Atomic;
}

bool is_counted(const Stmt& loop) {
  return loop.step && loop.expr && !loads(is_volatile_place, loop.expr) &&
         !any_expr(loop.expr, is_atomic);
}

// A loop that does nothing but ask one place in memory whether to go on. One that probes a table,
// or retries a compare-and-swap with what it found, needs no other thread to move.
bool polls(const Stmt& loop) {
  if (has_sync(loop) ||
      any_expr(loop, [](const Expr& expr) { return is_store(expr) && is_shared_place(expr[0]); }))
    return false;
  const std::set<const Variable*> changing = assigned_variables(loop);
  return any_expr(loop,
                  [&](const Expr& expr) {
                    // An addition hands out work, unless it adds nothing.
                    const bool hands_out = is_atomic(expr) &&
                                           expr.text.find("xchg") == std::string::npos &&
                                           !is_zero(expr.operands.back());
                    return (is_atomic(expr) || is_volatile_place(expr)) && !hands_out &&
                           !any_expr(expr, [&](const Expr& part) {
                             return changing.contains(part.variable);
                           });
                  }) &&
         !is_counted(loop);
}

void converge_around_stores(Program& program, PlaceTest test, Expr& expr) {
  if (!stores(test, expr)) return;
  if (expr.op != Op::None) {
    expr = expand_store(program, std::move(expr));
    return rewrite(expr, [&](Expr& part) {
      if (part.is(ExprKind::Assign) && part.op == Op::None)
        converge_around_stores(program, test, part);
    });
  }
  Block out;
  const Expr stored = expr[1] = spill(program, out, std::move(expr[1]));
  if (loads(test, expr[0], false)) expr[0] = pin(program, out, std::move(expr[0]));
  append(out,
         list(signal(Intrinsic::Converge), evaluate(std::move(expr)), signal(Intrinsic::Converge)));
  expr = sequence(std::move(out), stored);
}

void converge(Program& program, PlaceTest test, Block& block) {
  for (Stmt& stmt : block) {
    if (stmt.is_loop() && !stmt.body.empty() && stmt.body[0].expr.is(Intrinsic::Yield)) continue;
    for (Expr* expr : {&stmt.expr, &stmt.step}) {
      const bool has_loads = loads(test, *expr);
      rewrite(*expr, [&](Expr& part) { converge_around_stores(program, test, part); });
      if (has_loads) *expr = sequence(list(signal(Intrinsic::Converge)), std::move(*expr));
    }
    for (Block* inner : {&stmt.setup, &stmt.body, &stmt.otherwise}) converge(program, test, *inner);
  }
}

void drop_repeats(Block& body) {
  rewrite_statements(body, [](Stmt stmt, Block& out) {
    if (out.empty() || !stmt.expr.is(Intrinsic::Converge) ||
        !out.back().expr.is(Intrinsic::Converge))
      out.push_back(std::move(stmt));
  });
}

// With no atomics to go with it, a fence within a block can only be meant to keep a warp in step.
bool fences_in_place_of_volatile(Function* kernel) {
  const auto is_block_fence = [](const Expr& expr) {
    return expr.is(ExprKind::Builtin) && expr.text == "fence_block()";
  };
  return reaches(kernel, is_block_fence) && !reaches(kernel, is_atomic);
}

} // namespace

void make_lockstep_explicit(Program& program, Function* kernel) {
  const std::vector<Function*> functions = call_tree(kernel);
  const PlaceTest test =
      fences_in_place_of_volatile(kernel) ? is_volatile_or_local_place : is_volatile_place;
  const bool counts_on_lockstep =
      reaches(kernel, [&](const Expr& expr) { return stores(test, expr); }) &&
      std::ranges::any_of(functions, [&](const Function* function) {
        return any_stmt(function->body, [&](const Stmt& stmt) { return loads(test, stmt.expr); });
      });
  for (Function* function : functions) {
    rewrite_statements(function->body, [](Stmt stmt, Block& out) {
      if (stmt.is_loop() && polls(stmt)) {
        stmt.body.insert(stmt.body.begin(), signal(Intrinsic::Yield));
        stmt.body[0].location = stmt.location;
      }
      out.push_back(std::move(stmt));
    });
    if (!counts_on_lockstep) continue;
    converge(program, test, function->body);
    flatten(program, *function);
    drop_repeats(function->body);
  }
}

} // namespace cuport::passes
