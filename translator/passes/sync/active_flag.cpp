#include "translator/passes/sync/active_flag.h"

#include "translator/ir/build.h"
#include "translator/ir/effects.h"
#include "translator/ir/place.h"
#include "translator/ir/walk.h"
#include "translator/passes/sync/inline_syncs.h"
#include "translator/passes/sync/jumps.h"

#include <algorithm>
#include <span>
#include <utility>

namespace cuport::passes {
namespace {

using namespace ir;
using Statements = std::span<const Stmt>;

// Whether a thread that is not active may evaluate it all the same.
bool is_harmless(const Expr& expr) {
  return !any_expr(expr, [](const Expr& part) {
    return part.is(ExprKind::Index) || part.is(ExprKind::Deref) || is_store(part) ||
           part.is(ExprKind::Call) ||
           (part.is(ExprKind::Builtin) && part.effect() != Effect::Pure) ||
           ((part.op() == Op::Div || part.op() == Op::Rem) && !is_constant(part[1]));
  });
}

template <class Tree> bool has_jump(const Tree& tree) {
  return any_stmt(tree, [](const Stmt& stmt) { return stmt.is_jump(); });
}

class FlagLowering {
public:
  FlagLowering(Program& program, const Function& kernel, const Divergence& divergence)
      : program_(program), divergent_(divergence.statements) {
    const std::set<const Variable*> assigned = assigned_variables(kernel.body);
    for (const Variable* parameter : kernel.parameters)
      if (!assigned.contains(parameter) && !parameter->is_changed_through_pointer)
        common_.insert(parameter);
  }

  Block kernel_body(const Block& body, bool throughout) {
    const auto exits = [&](const Stmt& stmt) {
      return stmt.is(StmtKind::Return) && divergent_.contains(&stmt);
    };
    const auto first = std::ranges::find_if(
        body, [&](const Stmt& stmt) { return throughout || any_stmt(stmt, exits); });
    Block out;
    statements({body.begin(), first}, out);
    if (first != body.end()) subregion(StmtKind::Return, {first, body.end()}, out);
    return out;
  }

private:
  struct Flag {
    Variable* variable;
    StmtKind ended_by; // The jump that clears this flag and none outside it.
  };

  bool are_all_active() const { return flags_.empty() || flags_.back().variable == still_true_; }

  Expr active() const { return are_all_active() ? boolean(true) : var(flags_.back().variable); }

  Expr while_active(Expr condition) const {
    return are_all_active() ? std::move(condition)
                            : binary(Op::And, active(), std::move(condition));
  }

  // Adds statements for active threads alone.
  void if_active(Block block, Block& out) const {
    if (block.empty() || are_all_active()) return append(out, std::move(block));
    if (block.size() > 1 || !block[0].is(StmtKind::If) || !block[0].otherwise.empty())
      return out.push_back(when(active(), std::move(block)));
    block[0].expr = while_active(std::move(block[0].expr));
    out.push_back(std::move(block[0]));
  }

  // Opens a region whose flag starts as the present one stands.
  void subregion(StmtKind ended_by, Statements block, Block& out) {
    const bool starts_true = are_all_active();
    Variable* flag = new_flag(active(), out);
    still_true_ = starts_true ? flag : nullptr;
    region(ended_by, flag, block, out);
  }

  Variable* new_flag(Expr initial, Block& out, const char* name = "active") {
    return spill(program_, out, convert(std::move(initial), bool_type()), name).variable();
  }

  void region(StmtKind ended_by, Variable* flag, Statements block, Block& out) {
    flags_.push_back({flag, ended_by});
    statements(block, out);
    flags_.pop_back();
  }

  void statements(Statements block, Block& out) {
    Block plain;
    for (const Stmt& stmt : block) {
      if (!has_sync(stmt)) {
        plain.push_back(stmt);
        continue;
      }
      if (sync_of(stmt) != nullptr) {
        operation(stmt, std::exchange(plain, {}), out);
        continue;
      }
      guarded(std::exchange(plain, {}), out);
      if (has_jump(stmt)) still_true_ = nullptr;
      if (stmt.is_loop()) {
        loop(stmt, out);
      } else if (stmt.is(StmtKind::If) && (!flags_.empty() || divergent_.contains(&stmt))) {
        branch(stmt, out);
      } else {
        Stmt copy = stmt;
        copy.body = lowered(stmt.body);
        copy.otherwise = lowered(stmt.otherwise);
        out.push_back(std::move(copy));
      }
    }
    guarded(std::move(plain), out);
  }

  Block lowered(const Block& block) {
    Block out;
    statements(block, out);
    return out;
  }

  // Statements that do not synchronise, for active threads only.
  void guarded(Block plain, Block& out) {
    if (flags_.empty() || (are_all_active() && !has_jump(plain)))
      return append(out, std::move(plain));
    Block inner;
    for (Stmt& stmt : plain) {
      const bool can_stay =
          inner.empty() &&
          (stmt.is(StmtKind::Comment) || (stmt.is(StmtKind::Declare) && is_harmless(stmt.expr)));
      if (can_stay)
        out.push_back(std::move(stmt));
      else if (stmt.is(StmtKind::Declare))
        hoist_declaration(program_, std::move(stmt), out, inner);
      else
        inner.push_back(std::move(stmt));
    }
    replace_jumps(inner, flags_.back().variable, [&](const Stmt& jump) {
      Block clears;
      for (auto flag = flags_.rbegin(); flag != flags_.rend(); ++flag) {
        clears.push_back(store(flag->variable, boolean(false)));
        if (flag->ended_by == jump.kind) break;
      }
      return clears;
    });
    if_active(std::move(inner), out);
    still_true_ = nullptr;
  }

  void operation(Stmt stmt, Block plain, Block& out) {
    if (flags_.empty()) {
      append(out, std::move(plain));
      return out.push_back(std::move(stmt));
    }
    Expr& sync = *sync_of(stmt);
    for (Expr& operand : sync.operands)
      if (!is_harmless(operand)) operand = spill(program_, plain, std::move(operand));
    guarded(std::move(plain), out);
    if (!sync.is(Intrinsic::Barrier)) add_active_flag(sync, active());
    if (!stmt.expr.is(ExprKind::Assign) || are_all_active()) return out.push_back(std::move(stmt));
    sync = spill(program_, out, std::move(sync));
    out.push_back(when(active(), list(std::move(stmt))));
  }

  void branch(const Stmt& stmt, Block& out) {
    Variable* if_true = new_flag(while_active(stmt.expr), out);
    Variable* if_false =
        stmt.otherwise.empty() ? nullptr : new_flag(while_active(negation(var(if_true))), out);
    // Threads that skip a barrier finish before it.
    const bool else_first = any_expr(stmt.body, is_barrier);
    for (const bool taken : {!else_first, else_first}) {
      Block arm;
      if (taken || if_false != nullptr)
        region(StmtKind::If, taken ? if_true : if_false, taken ? stmt.body : stmt.otherwise, arm);
      append(out, std::move(arm));
    }
  }

  bool is_ragged(const Block& body, StmtKind jump) const {
    return has_own_jump(body, jump, [&](const Stmt& stmt) { return divergent_.contains(&stmt); });
  }

  void loop(const Stmt& stmt, Block& out) {
    Stmt result = stmt;
    if (flags_.empty() && !divergent_.contains(&stmt) && !is_ragged(stmt.body, StmtKind::Break) &&
        !is_ragged(stmt.body, StmtKind::Continue)) {
      result.setup.clear();
      statements(stmt.setup, has_sync(stmt.setup) ? out : result.setup);
      result.body = lowered(stmt.body);
      return out.push_back(std::move(result));
    }
    const Intrinsic vote =
        any_expr(stmt, is_barrier) ? Intrinsic::AnyInBlock : Intrinsic::AnyInWarp;
    result.body.clear();
    if (has_common_head(stmt)) {
      // With no thread active, the bounds may be anything.
      if (!are_all_active() && !(is_constant(stmt.setup[0].expr) && is_constant(stmt.expr[1])))
        result.expr = binary(
            Op::And, var(new_flag(intrinsic(vote, bool_type(), list(active())), out, "any_active")),
            stmt.expr);
      common_.insert(stmt.setup[0].variable);
      iteration(stmt.body, result.body);
      return out.push_back(std::move(result));
    }
    statements(stmt.setup, out);
    flags_.push_back({new_flag(active(), out, "looping"), StmtKind::Break});
    const Block test = stmt.expr ? list(evaluate(assign(active(), stmt.expr))) : Block();
    result = loop_while(boolean(true), {});
    if (!stmt.is(StmtKind::DoWhile)) guarded(test, result.body);
    result.body.push_back(
        when(negation(intrinsic(vote, bool_type(), list(active()))), list(Stmt(StmtKind::Break))));
    iteration(stmt.body, result.body);
    guarded(stmt.is(StmtKind::DoWhile) ? test
            : stmt.step                ? list(evaluate(stmt.step))
                                       : Block(),
            result.body);
    flags_.pop_back();
    out.push_back(std::move(result));
  }

  void iteration(const Block& body, Block& out) {
    if (has_own_jump(body, StmtKind::Continue))
      subregion(StmtKind::Continue, body, out);
    else
      statements(body, out);
  }

  // A counted loop whose head all threads can work out alike, active or not, and none leaves early.
  bool has_common_head(const Stmt& loop) const {
    if (loop.setup.size() != 1 || !loop.setup[0].is(StmtKind::Declare) || !loop.setup[0].expr ||
        !is_comparison(loop.expr.op()) || !is_store(loop.step) ||
        has_own_jump(loop.body, StmtKind::Break) || has_statement(loop.body, StmtKind::Return))
      return false;
    const Variable* counter = loop.setup[0].variable;
    const auto is_common = [&](const Expr& expr) {
      return is_harmless(expr) && !any_expr(expr, [&](const Expr& part) {
               return part.is(Intrinsic::ThreadIndex) || part.is(Intrinsic::Lane) ||
                      is_sync(part) ||
                      (part.variable() != nullptr && part.variable() != counter &&
                       !common_.contains(part.variable()));
             });
    };
    const bool steps_by_constant = loop.step.is(ExprKind::Step) || is_constant(loop.step[1]);
    return loop.step[0].variable() == counter && !counter->is_changed_through_pointer &&
           !assigned_variables(loop.body).contains(counter) && is_common(loop.setup[0].expr) &&
           is_common(loop.expr) &&
           (steps_by_constant || (is_common(loop.step[1]) &&
                                  !(is_constant(loop.setup[0].expr) && is_constant(loop.expr[1]))));
  }

  Program& program_;
  const std::set<const Stmt*>& divergent_;
  std::set<const Variable*> common_; // They hold the same in every thread, active or not.
  std::vector<Flag> flags_;
  const Variable* still_true_ = nullptr; // A flag that nothing can have cleared yet.
};

} // namespace

Function* with_active_flag(Program& program, const Function& kernel, const Divergence& divergence,
                           bool throughout) {
  Function* result = program.add(kernel);
  result->body = FlagLowering(program, kernel, divergence).kernel_body(kernel.body, throughout);
  return result;
}

} // namespace cuport::passes
