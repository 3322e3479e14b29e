#include "translator/passes/sync/exits.h"

#include "translator/ir/build.h"
#include "translator/passes/flatten.h"

namespace cuport::passes {

void lower_exits(ir::Program& program, ir::Function* kernel) {
  using namespace ir;
  const auto is_exit = [](const Expr& expr) { return expr.is(Intrinsic::Exit); };
  const std::set<const Function*> exiting = functions_reaching(kernel, is_exit);
  const auto may_exit = [&](const Expr& expr) {
    return is_exit(expr) || exiting.contains(expr.function());
  };
  Variable* exited = program.add(Variable{.name = "has_exited",
                                          .type = bool_type(),
                                          .storage = Storage::Thread,
                                          .initial = boolean(false)});
  for (Function* function : call_tree(kernel)) {
    if (!exiting.contains(function)) continue;
    isolate(program, *function, may_exit);
    rewrite_statements(function->body, [&](Stmt stmt, Block& out) {
      if (!any_expr(stmt.expr, may_exit)) return out.push_back(std::move(stmt));
      Stmt leave(StmtKind::Return,
                 function->result->is(TypeKind::Void) ? Expr() : zero(function->result));
      leave.location = stmt.location;
      if (!is_exit(stmt.expr))
        return append(out, list(std::move(stmt), when(var(exited), list(std::move(leave)))));
      if (function != kernel) out.push_back(store(exited, boolean(true)));
      out.push_back(std::move(leave));
    });
  }
}

} // namespace cuport::passes
