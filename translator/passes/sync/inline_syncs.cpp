#include "translator/passes/sync/inline_syncs.h"

#include "translator/ir/build.h"
#include "translator/passes/flatten.h"
#include "translator/passes/sync/jumps.h"

#include <utility>

namespace cuport::passes {
namespace {

using namespace ir;

template <class Statement> auto& right_side(Statement& stmt) {
  return stmt.expr.is(ExprKind::Assign) ? stmt.expr[1] : stmt.expr;
}

void mark_convergent(Block& block) {
  for (Stmt& stmt : block) {
    stmt.is_convergent = true;
    for (Block* inner : {&stmt.setup, &stmt.body, &stmt.otherwise}) mark_convergent(*inner);
  }
}

// A library's promise does not cover the program's own operators that it calls.
std::set<const Function*> convergent_functions(Function* kernel) {
  const std::set<const Function*> waiting = functions_reaching(
      kernel, [](const Expr& expr) { return is_sync(expr) && !expr.is(Intrinsic::Converge); });
  std::set<const Function*> of_program, convergent;
  for (const Function* function : call_tree(kernel)) {
    const auto calls_program = [&](const Expr& expr) {
      return of_program.contains(expr.function());
    };
    if (function->is_library ? any_expr(function->body, calls_program) : waiting.contains(function))
      of_program.insert(function);
    else if (function->is_convergent)
      convergent.insert(function);
  }
  return convergent;
}

void inline_call(Program& program, Stmt stmt, bool is_convergent, Block& out) {
  Expr& call = right_side(stmt);
  Function* callee = clone(program, *call.function());
  if (!callee->is_library) out.push_back(comment(callee->name + ", inlined:"));
  for (std::size_t i = 0; i < call.operands.size(); ++i)
    out.push_back(declare(callee->parameters[i], std::move(call[i])));
  Block body = std::move(callee->body);
  while (!body.empty() && body.back().is(StmtKind::Comment)) body.pop_back();
  int returns = 0;
  visit_statements(body, [&](const Stmt& each) { returns += each.is(StmtKind::Return) ? 1 : 0; });

  Expr result;
  if (returns == 1 && body.back().is(StmtKind::Return)) {
    result = std::move(body.back().expr);
    body.pop_back();
  } else if (returns > 0) {
    if (!call.type->is(TypeKind::Void)) result = spill(program, out, zero(call.type), "result");
    Variable* running = spill(program, out, boolean(true), "running").variable();
    replace_jumps(body, running, [&](Stmt jump) {
      Block instead;
      if (jump.expr) instead.push_back(store(result.variable(), std::move(jump.expr)));
      instead.push_back(store(running, boolean(false)));
      return instead;
    });
  }
  rewrite_statements(body, [&](Stmt each, Block& to) {
    if (each.location.line == 0) each.location = stmt.location;
    to.push_back(std::move(each));
  });
  if (is_convergent) mark_convergent(body);
  append(out, std::move(body));
  if (!result && !call.type->is(TypeKind::Void)) result = zero(call.type);
  call = std::move(result);
  if (stmt.expr) out.push_back(std::move(stmt));
}

// The old operations without a mask, and those whose mask was asked for in the same block, name
// only lanes that are there anyway.
void mark_weak(Block& block, const std::set<const Variable*>& assigned) {
  std::set<const Variable*> present;
  for (Stmt& stmt : block) {
    for (Block* inner : {&stmt.setup, &stmt.body, &stmt.otherwise}) mark_weak(*inner, assigned);
    if (stmt.is(StmtKind::Declare) && !assigned.contains(stmt.variable) &&
        !stmt.variable->is_addressed &&
        (stmt.expr.is(Intrinsic::ActiveMask) || present.contains(stmt.expr.variable())))
      present.insert(stmt.variable);
    if (Expr* sync = sync_of(stmt); sync != nullptr && is_warp_sync(*sync))
      sync->as<IntrinsicCall>().is_weak =
          !has_lane_mask(*sync) || present.contains((*sync)[0].variable());
  }
}

} // namespace

void inline_syncs(Program& program, Function* kernel) {
  const std::set<const Function*> syncing = functions_reaching(kernel, is_sync);
  const std::set<const Function*> convergent = convergent_functions(kernel);
  for (Function* function : call_tree(kernel)) {
    if (!syncing.contains(function)) continue;
    isolate(program, *function,
            [&](const Expr& expr) { return is_sync(expr) || syncing.contains(expr.function()); });
    rewrite_statements(function->body, [&](Stmt stmt, Block& out) {
      if (const Function* callee = right_side(stmt).function(); syncing.contains(callee))
        inline_call(program, std::move(stmt), convergent.contains(callee), out);
      else
        out.push_back(std::move(stmt));
    });
    isolate(program, *function, is_sync);
  }
  if (convergent.contains(kernel)) mark_convergent(kernel->body);
  mark_weak(kernel->body, assigned_variables(kernel->body));
}

const Expr* sync_of(const Stmt& stmt) {
  return is_sync(right_side(stmt)) ? &right_side(stmt) : nullptr;
}
Expr* sync_of(Stmt& stmt) { return is_sync(right_side(stmt)) ? &right_side(stmt) : nullptr; }

} // namespace cuport::passes
