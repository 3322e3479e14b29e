#include "translator/passes/waits/failed_waits.h"

#include "translator/ir/build.h"
#include "translator/ir/walk.h"
#include "translator/passes/waits/waits.h"

namespace cuport::passes {

void leave_waits_on_failure(ir::Program& program, ir::Function* kernel) {
  using namespace ir;
  Variable* log = nullptr;
  const auto finds_log = [&](const Expr& expr) {
    if (expr.is(ExprKind::Var) && expr.variable()->storage == Storage::Log) log = expr.variable();
    return log != nullptr;
  };
  const auto exits = [](const Expr& expr) { return expr.is(Intrinsic::Exit); };
  if (!reaches(kernel, exits) || !reaches(kernel, finds_log)) return;

  yield_in_waiting_loops(kernel);
  Variable* rounds = program.add(Variable{.name = "rounds_waited",
                                          .type = uint_type(),
                                          .storage = Storage::Thread,
                                          .initial = zero(uint_type())});
  const Stmt leave =
      when(builtin("kernel_has_failed", bool_type(),
                   list(decay(var(log)), step(Op::PreIncrement, var(rounds))), Effect::Varying),
           list(evaluate(intrinsic(Intrinsic::Exit, void_type()))));
  for (Function* function : call_tree(kernel))
    rewrite_statements(function->body, [&](Stmt stmt, Block& out) {
      const bool waits = stmt.expr.is(Intrinsic::Yield);
      out.push_back(std::move(stmt));
      if (waits) out.push_back(leave);
    });
}

} // namespace cuport::passes
