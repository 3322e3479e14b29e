#include "translator/passes/sync/cpu_drivers.h"

#include "translator/ir/build.h"
#include "translator/ir/place.h"
#include "translator/ir/walk.h"
#include "translator/passes/sync/broadcasts.h"

#include <algorithm>
#include <ranges>

namespace cuport::passes {
namespace {

using namespace ir;

// How a kernel uses its variables, and what its functions do with their pointer parameters.
struct Uses {
  std::set<const Variable*> indexed_by_thread; // By something made from the thread's own number.
  std::set<const Variable*> escaping;          // A pointer to it is kept, or computed with.
  std::set<const Expr*> kept_pointers;
};

// The variable that a pointer leads into, or the parameter that it is.
const Variable* base_of(const Expr& pointer) {
  if (!pointer.type->is_pointer()) return nullptr;
  if (pointer.is(ExprKind::Cast)) return base_of(pointer[0]);
  if (pointer.is(ExprKind::Var))
    return pointer.variable()->storage == Storage::Automatic ? pointer.variable() : nullptr;
  if (!pointer.is(ExprKind::AddressOf) && !pointer.is(ExprKind::Decay)) return nullptr;
  const Expr* place = &pointer[0];
  while (place->is(ExprKind::Member)) place = &(*place)[0];
  return place->is(ExprKind::Index) ? base_of((*place)[0]) : place->variable();
}

// The functions that it calls are in `uses` already.
void add_uses(const Function& function, Uses& uses) {
  std::set<const Variable*> personal;
  const auto is_personal = [&](const Expr& expr) {
    return any_expr(expr, [&](const Expr& part) {
      return part.is(Intrinsic::ThreadIndex) || part.is(Intrinsic::Lane) ||
             personal.contains(part.variable());
    });
  };
  visit_statements(function.body, [&](const Stmt& stmt) {
    if (stmt.is(StmtKind::Declare) && is_personal(stmt.expr)) personal.insert(stmt.variable);
  });
  std::set<const Expr*> used_up;
  visit(function.body, [&](const Expr& expr) {
    const Variable* base = base_of(expr);
    if (base != nullptr && !used_up.contains(&expr)) {
      uses.escaping.insert(base);
      uses.kept_pointers.insert(&expr);
    }
    if (expr.is(ExprKind::Index) && is_personal(expr[1]))
      uses.indexed_by_thread.insert(base_of(expr[0]));
    if (expr.is(ExprKind::Index) || expr.is(ExprKind::Deref) ||
        (expr.effect() == Effect::Atomic && !expr.operands.empty()) ||
        (expr.is_implicit() && used_up.contains(&expr)))
      used_up.insert(&expr[0]);
    for (std::size_t i = 0; expr.is(ExprKind::Call) && i < expr.operands.size(); ++i) {
      const Variable* parameter = expr.function()->parameters[i];
      if (!uses.escaping.contains(parameter)) used_up.insert(&expr[i]);
      if (uses.indexed_by_thread.contains(parameter))
        uses.indexed_by_thread.insert(base_of(expr[i]));
    }
  });
}

Stmt pin_of(Variable* variable) {
  // Other forms share the variable, and must not take this for an address that the source takes.
  const bool was_addressed = variable->is_addressed;
  Expr address = address_of(var(variable));
  variable->is_addressed = was_addressed;
  return evaluate(builtin("keep_shared", void_type(), list(std::move(address)), Effect::Fence));
}

void mark_kept_addresses(Function* kernel, const Uses& uses) {
  for (Function* function : call_tree(kernel)) {
    rewrite(function->body, [&](Expr& expr) {
      if (!expr.is(ExprKind::AddressOf) || !uses.kept_pointers.contains(&expr)) return;
      const Expr* place = &expr[0];
      while (place->is(ExprKind::Member)) place = &(*place)[0];
      const Variable* variable = place->variable();
      if (variable == nullptr || variable->storage != Storage::Automatic ||
          !variable->is_changed_through_pointer)
        return;
      const Type* type = expr.type;
      expr = builtin("kept_address", type, list(std::move(expr)));
    });
  }
}

void pin_shared_variables(Function* kernel, const Uses& uses) {
  std::set<const Variable*> pinned;
  Block pins;
  for (const Function* function : call_tree(kernel)) {
    visit(function->body, [&](const Expr& expr) {
      Variable* variable = expr.variable();
      if (variable != nullptr && variable->storage == Storage::Shared &&
          !variable->type->is(TypeKind::Opaque) &&
          (uses.escaping.contains(variable) || !uses.indexed_by_thread.contains(variable)) &&
          pinned.insert(variable).second)
        pins.push_back(pin_of(variable));
    });
  }
  const auto first_deed = std::ranges::find_if(kernel->body, [](const Stmt& stmt) {
    return !stmt.is(StmtKind::Comment) && !stmt.is(StmtKind::Declare);
  });
  kernel->body.insert(first_deed, pins.begin(), pins.end());
}

bool ends_in_branch(const Block& body, const ExprTest& syncs) {
  for (const Stmt& stmt : body | std::views::reverse) {
    if (!stmt.body.empty() || !stmt.otherwise.empty()) return true;
    if (any_expr(stmt, [](const Expr& expr) {
          return expr.is(ExprKind::Call) || expr.is(ExprKind::Conditional) ||
                 is_logical(expr.op()) ||
                 (expr.is(ExprKind::Builtin) && expr.effect() != Effect::Pure);
        }))
      return true;
    if (any_expr(stmt, syncs)) break;
  }
  return has_own_jump(body, StmtKind::Continue);
}

void close_loops(Function* kernel, const ExprTest& syncs) {
  for (Function* function : call_tree(kernel)) {
    rewrite_statements(function->body, [&](Stmt stmt, Block& out) {
      // A step and a test of its own keep the end of a counted loop in one piece.
      const bool is_counted = stmt.step && stmt.expr;
      if (stmt.is_loop() && !is_counted && any_expr(stmt, syncs) &&
          ends_in_branch(stmt.body, syncs)) {
        Expr meeting = builtin("end_of_round", void_type(), {}, Effect::Fence);
        if (!has_own_jump(stmt.body, StmtKind::Continue)) {
          stmt.body.push_back(evaluate(std::move(meeting)));
        } else if (stmt.is(StmtKind::DoWhile)) {
          stmt.expr = binary(Op::Comma, std::move(meeting), std::move(stmt.expr));
        } else {
          stmt.kind = StmtKind::For;
          stmt.step =
              stmt.step ? binary(Op::Comma, std::move(stmt.step), std::move(meeting)) : meeting;
        }
      }
      out.push_back(std::move(stmt));
    });
  }
}

// Gives each branch that holds a barrier, and each loop around one, a barrier on both sides.
void fence_branches(Function* kernel, const ExprTest& syncs) {
  const auto is_branch = [&](const Stmt& stmt) {
    return (stmt.is(StmtKind::If) || stmt.is(StmtKind::Switch)) && any_expr(stmt, syncs);
  };
  const Stmt meeting = evaluate(builtin("end_of_round", void_type(), {}, Effect::Fence));
  for (Function* function : call_tree(kernel)) {
    rewrite_statements(function->body, [&](Stmt stmt, Block& out) {
      const bool fenced = is_branch(stmt) || (stmt.is_loop() && any_stmt(stmt, is_branch));
      // After its last barrier, only some threads may take such a jump.
      const bool may_part = fenced && (has_statement(stmt, StmtKind::Return) ||
                                       has_own_jump({stmt}, StmtKind::Continue));

      if (fenced) out.push_back(meeting);
      out.push_back(std::move(stmt));
      if (fenced && !may_part) out.push_back(meeting);
    });
  }
}

// CUB unrolls hundreds of warp operations, over which a CPU's compiler would spend minutes.
void keep_rolled(Function* kernel, const ExprTest& syncs) {
  for (Function* function : call_tree(kernel)) {
    rewrite_statements(function->body, [&](Stmt stmt, Block& out) {
      if (stmt.unroll && (function->is_convergent || stmt.is_convergent) && any_expr(stmt, syncs))
        stmt.unroll = 1;
      out.push_back(std::move(stmt));
    });
  }
}

} // namespace

void separate_repeated_addresses(Function& kernel) {
  rewrite(kernel.body, [](Expr& call) {
    if (!call.is(ExprKind::Call)) return;
    std::set<const Variable*> seen;
    for (Expr& argument : call.operands) {
      Expr* address = &argument;
      while (address->is(ExprKind::Cast)) address = &(*address)[0];
      if (!address->is(ExprKind::AddressOf) && !address->is(ExprKind::Decay)) continue;
      const Variable* root = root_variable((*address)[0]);
      if (root == nullptr || root->storage != Storage::Shared || seen.insert(root).second) continue;
      const Type* type = address->type;
      *address = builtin("repeated_address", type, list(std::move(*address)));
    }
  });
}

void guard_against_cpu_drivers(Function* kernel, module::Target target) {
  if (target == module::Target::Nvidia || target == module::Target::Amd) return;
  Uses uses;
  for (const Function* function : call_tree(kernel)) add_uses(*function, uses);
  if (target == module::Target::Portable && reaches(kernel, is_sync))
    mark_kept_addresses(kernel, uses);
  pin_shared_variables(kernel, uses);
  protect_broadcasts(kernel);
  const std::set<const Function*> syncing = functions_reaching(kernel, is_sync);
  const auto syncs = [&](const Expr& expr) {
    return is_sync(expr) || syncing.contains(expr.function());
  };
  keep_rolled(kernel, syncs);
  // Sub-groups may go round a loop different numbers of times.
  if (target != module::Target::Portable) return;
  close_loops(kernel, syncs);
  fence_branches(kernel, syncs);
}

} // namespace cuport::passes
