#include "translator/passes/sync/uniformity.h"

#include "translator/ir/place.h"
#include "translator/ir/walk.h"
#include "translator/passes/sync/inline_syncs.h"
#include "translator/passes/sync/waves/runs.h"

#include <algorithm>
#include <utility>

namespace cuport::passes {
namespace {

using namespace ir;
using Variables = std::set<const Variable*>;

void add_all(Variables& to, const Variables& from) { to.insert(from.begin(), from.end()); }

bool always_reaches_barrier(const Block& block) {
  for (const Stmt& stmt : block) {
    if (const Expr* sync = sync_of(stmt); sync != nullptr && is_barrier(*sync)) return true;
    if ((stmt.is(StmtKind::Scope) ||
         (stmt.is(StmtKind::If) && always_reaches_barrier(stmt.otherwise))) &&
        always_reaches_barrier(stmt.body))
      return true;
    if (any_stmt(stmt, [](const Stmt& each) { return each.is_jump(); })) return false;
  }
  return false;
}

// Where a whole block is known to reach each barrier, it must agree on a condition that leads to
// one.
bool is_agreed(const Stmt& stmt) {
  return stmt.is_convergent &&
         (always_reaches_barrier(stmt.body) || always_reaches_barrier(stmt.otherwise));
}

class Uniformity {
public:
  Uniformity(const Function& kernel, unsigned run) : assigned_(assigned_variables(kernel.body)) {
    if (run != 0) runs_.emplace(kernel, run, [this](const Expr& expr) { return varies(expr); });
    std::set<const Function*> seen;
    visit(kernel.body, [&](const Expr& expr) {
      if (expr.is(ExprKind::Call) && seen.insert(expr.function()).second &&
          reaches(expr.function(), is_source_of_variety))
        varying_functions_.insert(expr.function());
    });
    statements(kernel.body);
  }

  std::set<const Stmt*> found;

private:
  // A loop or a switch.
  struct Target {
    const Stmt* stmt;
    int depth;
    Variables at_entry;
    Variables at_break;
    Variables at_continue;
    bool has_varying_break = false;
    bool has_varying_continue = false;
  };

  bool varies(const Expr& expr) const {
    if (expr.is(Intrinsic::BarrierCount) || (runs_ && runs_->evens_out(expr))) return false;
    if (is_source_of_variety(expr) || varying_functions_.contains(expr.function())) return true;
    if (expr.is(ExprKind::Var))
      return varying_.contains(expr.variable()) ||
             (expr.variable()->storage == Storage::Automatic &&
              expr.variable()->is_changed_through_pointer);
    // A pointer to a thread's own variable is only as uniform as that variable stays.
    const Variable* root =
        expr.is(ExprKind::AddressOf) || expr.is(ExprKind::Decay) ? root_variable(expr[0]) : nullptr;
    if (root != nullptr && root->storage == Storage::Automatic && root->is_addressed &&
        assigned_.contains(root))
      return true;
    return std::ranges::any_of(expr.operands, [&](const Expr& operand) { return varies(operand); });
  }

  void set(const Variable* variable, bool is_varying) {
    if (is_varying)
      varying_.insert(variable);
    else
      varying_.erase(variable);
  }

  // Follows the stores in an expression, and returns whether its value varies.
  bool evaluate(const Expr& expr) {
    if (expr.op() == Op::Comma) {
      evaluate(expr[0]);
      return evaluate(expr[1]);
    }
    const bool replaces = expr.is(ExprKind::Assign) && expr.op() == Op::None &&
                          expr[0].is(ExprKind::Var) &&
                          expr[0].variable()->storage == Storage::Automatic;
    const bool result = replaces ? evaluate(expr[1]) : varies(expr);
    if (replaces) {
      set(expr[0].variable(), result);
    } else if (result) {
      visit(expr, [&](const Expr& part) {
        const Variable* root = is_store(part) ? root_variable(part[0]) : nullptr;
        if (root != nullptr && root->storage == Storage::Automatic) varying_.insert(root);
      });
    }
    return result;
  }

  template <class Tree> void join_after_parting(const Tree& tree) {
    for (const Variable* variable : assigned_variables(tree))
      if (variable->storage == Storage::Automatic) varying_.insert(variable);
  }

  void statements(const Block& block) {
    for (const Stmt& stmt : block) statement(stmt);
  }

  void statement(const Stmt& stmt) {
    // Gotos are not followed. A statement that holds one may do anything that it is able to.
    if (has_statement(stmt, StmtKind::Goto) && !has_sync(stmt)) return opaque(stmt);
    switch (stmt.kind) {
    case StmtKind::Declare:
      if (runs_ && !assigned_.contains(stmt.variable)) runs_->learn(*stmt.variable, stmt.expr);
      return set(stmt.variable, evaluate(stmt.expr));
    case StmtKind::Scope: return statements(stmt.body);
    case StmtKind::If: return branch(stmt);
    case StmtKind::Switch: return choice(stmt);
    case StmtKind::Case: return add_all(varying_, innermost(StmtKind::Case).at_entry);
    case StmtKind::Break:
    case StmtKind::Continue:
    case StmtKind::Return: return jump(stmt, false);
    default: stmt.is_loop() ? loop(stmt) : void(evaluate(stmt.expr));
    }
  }

  void opaque(const Stmt& stmt) {
    join_after_parting(stmt);
    visit_statements(stmt, [&](const Stmt& each) { found.insert(&each); });
    for (const StmtKind kind : {StmtKind::Break, StmtKind::Continue})
      if (has_own_jump({stmt}, kind)) jump(Stmt(kind), true);
  }

  Target& innermost(StmtKind user) {
    return *std::find_if(targets_.rbegin(), targets_.rend(), [&](const Target& target) {
      return user == StmtKind::Break || target.stmt->is_loop() == (user == StmtKind::Continue);
    });
  }

  void jump(const Stmt& stmt, bool is_stand_in) {
    bool parts = depth_ > 0;
    if (!stmt.is(StmtKind::Return)) {
      Target& target = innermost(stmt.kind);
      const bool breaks = stmt.is(StmtKind::Break);
      parts = is_stand_in || depth_ > target.depth || target.has_varying_continue ||
              (!target.stmt->is_loop() && target.has_varying_break);
      add_all(breaks ? target.at_break : target.at_continue, varying_);
      (breaks ? target.has_varying_break : target.has_varying_continue) |= parts;
    }
    // Where some threads have left a loop or a switch, a jump past its end is not theirs.
    for (auto each = targets_.rbegin(); each != targets_.rend() && !stmt.is(StmtKind::Break);
         ++each) {
      if (stmt.is(StmtKind::Continue) && each->stmt->is_loop()) {
        each->has_varying_continue |= parts;
        break;
      }
      parts |= each->has_varying_break || each->has_varying_continue;
    }
    if (parts && !is_stand_in) found.insert(&stmt);
  }

  void branch(const Stmt& stmt) {
    const bool parts = evaluate(stmt.expr) && !is_agreed(stmt);
    Variables other = varying_;
    depth_ += parts ? 1 : 0;
    statements(stmt.body);
    std::swap(other, varying_);
    statements(stmt.otherwise);
    depth_ -= parts ? 1 : 0;
    add_all(varying_, other);
    if (!parts) return;
    found.insert(&stmt);
    join_after_parting(stmt);
  }

  void choice(const Stmt& stmt) {
    const bool parts = evaluate(stmt.expr);
    if (parts) {
      found.insert(&stmt);
      join_after_parting(stmt);
    }
    targets_.push_back({&stmt, depth_, varying_});
    depth_ += parts ? 1 : 0;
    statements(stmt.body);
    depth_ -= parts ? 1 : 0;
    add_all(varying_, targets_.back().at_entry);
    add_all(varying_, targets_.back().at_break);
    if (parts || targets_.back().has_varying_break) join_after_parting(stmt);
    targets_.pop_back();
  }

  void loop(const Stmt& stmt) {
    statements(stmt.setup);
    targets_.push_back({&stmt, depth_, varying_});
    const auto test = [&] {
      if (evaluate(stmt.expr) && !is_agreed(stmt)) {
        found.insert(&stmt);
        targets_.back().has_varying_break = true;
      }
      add_all(targets_.back().at_break, varying_);
    };
    const auto progress = [&] {
      const Target& self = targets_.back();
      return self.at_entry.size() + (self.has_varying_break ? 1 : 0) +
             (self.has_varying_continue ? 1 : 0);
    };
    for (std::size_t before = ~std::size_t{0}; std::exchange(before, progress()) != progress();) {
      varying_ = targets_.back().at_entry;
      if (!stmt.is(StmtKind::DoWhile)) test();
      statements(stmt.body);
      add_all(varying_, targets_.back().at_continue);
      if (targets_.back().has_varying_continue) join_after_parting(stmt.body);
      if (stmt.is(StmtKind::DoWhile)) test();
      evaluate(stmt.step);
      add_all(targets_.back().at_entry, varying_);
    }
    varying_ = targets_.back().at_break;
    if (targets_.back().has_varying_break) join_after_parting(stmt);
    targets_.pop_back();
  }

  Variables assigned_;
  Variables varying_;
  std::optional<Runs> runs_;
  std::set<const Function*> varying_functions_;
  std::vector<Target> targets_;
  int depth_ = 0; // How many enclosing conditions vary.
};

} // namespace

bool is_source_of_variety(const Expr& expr) {
  if (expr.is(ExprKind::Intrinsic))
    return expr.is(Intrinsic::ThreadIndex) || expr.is(Intrinsic::Lane) || is_warp_sync(expr);
  if (expr.is(ExprKind::Builtin))
    return expr.effect() != Effect::Pure && expr.effect() != Effect::Reads;
  if (expr.is(ExprKind::Cast))
    return expr[0].type->is_pointer() && expr[0].type->access.space == Space::Private &&
           !expr.type->is_pointer();
  if (expr.is(ExprKind::Var) && expr.variable()->storage == Storage::Thread) return true;
  return is_place(expr) && access_of(expr).is_volatile;
}

std::set<const Stmt*> find_varying(const Function& kernel, unsigned run) {
  return Uniformity(kernel, run).found;
}

} // namespace cuport::passes
