#include "translator/passes/waits/stall_notes.h"

#include "translator/ir/build.h"
#include "translator/ir/compare.h"
#include "translator/ir/effects.h"
#include "translator/ir/place.h"
#include "translator/ir/walk.h"

#include <algorithm>

namespace cuport::passes {
namespace {

using namespace ir;
using Variables = std::set<const Variable*>;

constexpr const char* kNote = "note_wait";

template <class Tree> Variables variables_in(const Tree& tree) {
  Variables found;
  visit(tree, [&](const Expr& expr) {
    if (expr.is(ExprKind::Var)) found.insert(expr.variable());
  });
  return found;
}

bool replaces_variable(const Expr& expr) {
  return expr.is(ExprKind::Assign) && expr.op() == Op::None && expr[0].is(ExprKind::Var);
}

// Which variables' values may flow into which.
class Dependences {
public:
  void add(const Variable* to, const Variables& from) {
    if (to) sources_[to].insert(from.begin(), from.end());
  }

  template <class Tree> void add_stores(const Tree& tree) {
    visit_statements(tree, [&](const Stmt& stmt) {
      if (stmt.is(StmtKind::Declare)) add(stmt.variable, variables_in(stmt.expr));
    });
    visit(tree, [&](const Expr& expr) {
      if (!is_store(expr)) return;
      add(root_variable(expr[0]), variables_in(replaces_variable(expr) ? expr[1] : expr));
    });
  }

  // All that lead to these, in one step or more.
  Variables sources_of(const Variables& targets) const {
    Variables found;
    for (std::vector left(targets.begin(), targets.end()); !left.empty();) {
      const auto direct = sources_.find(left.back());
      left.pop_back();
      if (direct == sources_.end()) continue;
      for (const Variable* source : direct->second)
        if (found.insert(source).second) left.push_back(source);
    }
    return found;
  }

private:
  std::map<const Variable*, Variables> sources_;
};

bool is_volatile_global(const Expr& expr) {
  return is_place(expr) && access_of(expr).is_volatile && access_of(expr).space != Space::Private &&
         access_of(expr).space != Space::Local;
}

bool looks_at_memory(const Expr& expr) {
  return is_volatile_global(expr) || expr.effect() == Effect::Atomic ||
         expr.effect() == Effect::Fence;
}

bool watches_memory(const Expr& expr) {
  return looks_at_memory(expr) ||
         (expr.is(ExprKind::Call) && reaches(expr.function(), looks_at_memory));
}

// With the same zero, any atomic changes memory once at most.
bool is_atomic_load(const Expr& atomic) {
  return is_zero(atomic.operands.back()) ||
         (atomic.operands.size() == 1 && atomic[0].type->access.is_const);
}

// The same goes for a swap whose operands stay the same.
bool is_steady_swap(const Expr& atomic, const Variables& assigned) {
  return atomic.has(BuiltinTraits::kReplaces) &&
         std::ranges::all_of(atomic.operands, [&](const Expr& operand) {
           return !overlap(variables_in(operand), assigned) && !any_expr(operand, watches_memory);
         });
}

// Whether a value gives a function no way to its caller's numbers, as a cuda::atomic_ref does not.
bool hides_numbers(const Type* type, bool is_callers = false) {
  if (type->is_pointer() && type->access.space == Space::Private)
    return hides_numbers(type->element, true);
  if (type->is(TypeKind::Record))
    return !type->record->is_incomplete &&
           std::ranges::all_of(type->record->fields, [&](const Field& field) {
             return hides_numbers(field.type, is_callers);
           });
  return type->is_pointer() ? !type->is_tagged() : type->is_arithmetic() && !is_callers;
}

// Whether it may leave a trace that the flows between the loop's own variables do not show.
bool leaves_trace(const Expr& expr) {
  if (is_store(expr)) {
    const Variable* root = root_variable(expr[0]);
    return !root || (root->storage != Storage::Automatic && root->storage != Storage::Shared);
  }
  if (expr.is(ExprKind::Call)) {
    const bool numbers_are_own = std::ranges::all_of(
        expr.operands, [](const Expr& operand) { return hides_numbers(operand.type); });
    return reaches(expr.function(), [&](const Expr& inner) {
      if (numbers_are_own && is_store(inner) && inner.type->is_arithmetic() &&
          root_variable(inner[0]) == nullptr && access_of(inner[0]).space == Space::Private)
        return false;
      return (!inner.is(ExprKind::Call) && leaves_trace(inner)) ||
             inner.effect() == Effect::Varying ||
             (is_store(inner) && root_variable(inner[0])->storage != Storage::Automatic);
    });
  }
  return expr.effect() == Effect::Writes ||
         (expr.effect() == Effect::Atomic && !is_atomic_load(expr));
}

// The variables that decide whether the loop goes on, by their values or through branches.
Variables deciders_of(const Stmt& loop, const Dependences& flows) {
  Variables deciders;
  const auto add = [&](const Expr& expr) { deciders.merge(variables_in(expr)); };
  add(loop.expr);
  for (std::size_t known = SIZE_MAX; known != deciders.size();) {
    known = deciders.size();
    const auto matters = [&](const Stmt& stmt) {
      return stmt.is(StmtKind::Break) || stmt.is(StmtKind::Continue) || stmt.is(StmtKind::Goto) ||
             stmt.is(StmtKind::Return) || overlap(assigned_variables(stmt), deciders) ||
             any_expr(stmt, [](const Expr& expr) {
               return expr.is(Intrinsic::Exit) || expr.is(ExprKind::Call) ||
                      expr.effect() == Effect::Atomic;
             });
    };
    visit_statements(loop.body, [&](const Stmt& stmt) {
      if (any_stmt(stmt, matters)) add(stmt.expr);
    });
    if (overlap(variables_in(loop.step), deciders)) add(loop.step);
    deciders.merge(flows.sources_of(deciders));
  }
  return deciders;
}

// The variables whose values pass from one round to the next.
Variables carried_by(const Stmt& loop) {
  Variables carried = assigned_variables(loop);
  visit_statements(loop.body, [&](const Stmt& stmt) {
    if (stmt.is(StmtKind::Declare)) carried.erase(stmt.variable);
  });
  Variables used = loop.is(StmtKind::DoWhile) ? Variables() : variables_in(loop.expr);
  for (const Stmt& stmt : loop.body) {
    if (has_statement(stmt, StmtKind::Goto) || has_statement(stmt, StmtKind::Continue)) break;
    if (stmt.is(StmtKind::Evaluate) && replaces_variable(stmt.expr)) {
      used.merge(variables_in(stmt.expr[1]));
      if (!used.contains(stmt.expr[0].variable())) carried.erase(stmt.expr[0].variable());
    }
    used.merge(variables_in(stmt));
  }
  return carried;
}

bool only_waits(Stmt loop) {
  loop.setup.clear();
  if (!any_expr(loop, watches_memory)) return false;
  const Variables assigned = assigned_variables(loop);
  if (any_expr(loop, [&](const Expr& expr) {
        if (expr.effect() == Effect::Atomic && is_steady_swap(expr, assigned)) return false;
        return leaves_trace(expr) || expr.effect() == Effect::Varying;
      }))
    return false;

  Dependences flows;
  flows.add_stores(loop);
  const Variables deciders = deciders_of(loop, flows);
  // A value that feeds itself may end the loop with no help, as a counter does.
  return std::ranges::none_of(carried_by(loop), [&](const Variable* variable) {
    return variable->is_addressed ||
           (deciders.contains(variable) && flows.sources_of({variable}).contains(variable));
  });
}

bool is_wait(const Stmt& stmt) {
  return stmt.is_loop() && any_expr(stmt, watches_memory) && only_waits(stmt);
}

// Follows addresses back to the kernel's parameters and the module's variables.
class Signals {
public:
  explicit Signals(Function* kernel) : kernel_(kernel) {
    Variables stored;
    for (const Function* function : call_tree(kernel)) {
      flows_.add_stores(function->body);
      visit(function->body, [&](const Expr& expr) {
        if (expr.is(ExprKind::Call)) add_call(expr);
        if (expr.effect() == Effect::Atomic ? !is_atomic_load(expr)
                                            : is_store(expr) && is_volatile_global(expr[0]))
          stored.merge(variables_in(expr[0]));
      });
    }
    stored_ = origins_of(stored);
  }

  // Whether the kernel itself may send what the loop waits for. If not, the host must.
  bool reach(const Stmt& loop) const { return overlap(origins_of(variables_in(loop)), stored_); }

private:
  void add_call(const Expr& call) {
    for (std::size_t index = 0; index < call.operands.size(); ++index) {
      flows_.add(call.function()->parameters[index], variables_in(call[index]));
      if (call[index].is(ExprKind::AddressOf)) // A constructor's object takes the rest.
        if (const Variable* object = root_variable(call[index][0]);
            object && !is_in_module(*object))
          flows_.add(object, variables_in(call));
    }
  }

  Variables origins_of(Variables variables) const {
    const auto is_number = [](const Variable* each) {
      return each->type->is_arithmetic() && !is_in_module(*each);
    };
    std::erase_if(variables, is_number);
    variables.merge(flows_.sources_of(variables));
    std::erase_if(variables, [&](const Variable* each) {
      return is_number(each) ||
             (!is_in_module(*each) && std::ranges::count(kernel_->parameters, each) == 0);
    });
    return variables;
  }

  Function* kernel_;
  Dependences flows_;
  Variables stored_;
};

bool is_note(const Expr& expr) { return expr.is(BuiltinId::StallNote); }

void note_progress_in(Block& block) {
  const auto progress = [] {
    return evaluate(builtin("note_progress()", void_type(), {}, Effect::Varying));
  };
  for (auto stmt = block.begin(); stmt != block.end(); ++stmt) {
    if (stmt->is(StmtKind::Goto)) stmt = block.insert(stmt, progress()) + 1;
    const auto holds_note = [](const Stmt& inner) { return any_expr(inner.expr, is_note); };
    if (stmt->is_loop() && std::ranges::any_of(stmt->body, holds_note)) continue;
    note_progress_in(stmt->body);
    note_progress_in(stmt->otherwise);
    if (stmt->is_loop() && has_sync(*stmt)) stmt->body.insert(stmt->body.begin(), progress());
  }
}

} // namespace

void add_progress_notes(Function& kernel) {
  if (reaches(&kernel, is_note)) note_progress_in(kernel.body);
}

bool add_stall_notes(Program& program, Function* kernel) {
  const auto has_wait = [](const Function* function) { return any_stmt(function->body, is_wait); };
  if (std::ranges::none_of(call_tree(kernel), has_wait)) return false;
  const Signals signals(kernel);
  // Only the innermost wait gets a note, since a note looks like a clock to the loops around it.
  for (Function* function : call_tree(kernel)) {
    rewrite_statements(function->body, [&](Stmt stmt, Block& out) {
      if (is_wait(stmt)) {
        Variable* spins = program.add_local("spins", uint_type());
        out.push_back(declare(spins, zero(spins->type)));
        Expr note =
            builtin(kNote, spins->type,
                    list(var(spins), integer(stmt.location.line), boolean(signals.reach(stmt))),
                    Effect::Varying, BuiltinId::StallNote);
        stmt.body.insert(stmt.body.begin(), store(spins, std::move(note)));
      }
      out.push_back(std::move(stmt));
    });
  }
  return true;
}

} // namespace cuport::passes
