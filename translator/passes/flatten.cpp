#include "translator/passes/flatten.h"

#include "translator/ir/build.h"
#include "translator/ir/effects.h"
#include "translator/ir/place.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace cuport::passes {
namespace {

using namespace ir;

class Flattener {
public:
  explicit Flattener(Program& program) : program_(program) {}

  Block block(Block statements) {
    Block out;
    for (Stmt& stmt : statements) {
      const std::size_t first = out.size();
      const Location location = stmt.location;
      const bool starts_paragraph = std::exchange(stmt.starts_paragraph, false);
      statement(std::move(stmt), out);
      if (first < out.size()) out[first].starts_paragraph |= starts_paragraph;
      for (std::size_t i = first; i < out.size(); ++i)
        if (out[i].location.line == 0) out[i].location = location;
    }
    return out;
  }

private:
  void statement(Stmt stmt, Block& out) {
    stmt.setup = block(std::move(stmt.setup));
    stmt.body = block(std::move(stmt.body));
    stmt.otherwise = block(std::move(stmt.otherwise));
    if (stmt.is_loop()) return loop(std::move(stmt), out);
    Block before;
    lift(stmt.expr, before);
    if (stmt.is(StmtKind::Declare) &&
        any_expr(before, [&](const Expr& expr) { return expr.variable() == stmt.variable; })) {
      stmt.variable->is_const = false;
      out.push_back(declare(stmt.variable));
      append(out, std::move(before));
      return fill(program_, out, var(stmt.variable), std::move(stmt.expr));
    }
    append(out, std::move(before));
    if (!stmt.is(StmtKind::Evaluate)) return out.push_back(std::move(stmt));
    const std::size_t size = out.size();
    keep_effects(std::move(stmt.expr), out);
    if (out.size() > size) out.back().comment = std::move(stmt.comment);
  }

  static void keep_effects(Expr expr, Block& out) {
    if (!may_change_something(expr)) return;
    const bool acts = is_store(expr) || is_any_call(expr) || expr.is(ExprKind::Sequence) ||
                      expr.is(ExprKind::Conditional) || is_logical(expr.op());
    if (acts) return out.push_back(evaluate(std::move(expr)));
    for (Expr& operand : expr.operands) keep_effects(std::move(operand), out);
  }

  // What a loop's test or step needs goes into its body.
  void loop(Stmt stmt, Block& out) {
    Block test;
    Block step;
    lift(stmt.expr, test);
    lift(stmt.step, step);
    if (test.empty() && step.empty()) return out.push_back(std::move(stmt));
    if (stmt.expr)
      test.push_back(when(negation(std::move(stmt.expr)), list(Stmt(StmtKind::Break))));
    stmt.expr = {};
    keep_effects(std::exchange(stmt.step, {}), step);
    if (stmt.is(StmtKind::DoWhile)) step = std::exchange(test, {});
    stmt.kind = StmtKind::For;
    if (step.size() == 1 && step[0].is(StmtKind::Evaluate)) {
      stmt.step = std::move(step[0].expr);
    } else if (!step.empty() && has_own_jump(stmt.body, StmtKind::Continue)) {
      Variable* again = program_.add_local("again", bool_type());
      stmt.setup.push_back(declare(again, boolean(false)));
      stmt.step = assign(var(again), boolean(true));
      test.insert(test.begin(), when(var(again), std::move(step)));
    } else {
      append(stmt.body, std::move(step));
    }
    append(test, std::move(stmt.body));
    stmt.body = std::move(test);
    out.push_back(std::move(stmt));
  }

  // Returns whether what is left of `expr` may change something.
  bool lift(Expr& expr, Block& out) {
    if (expr.is(ExprKind::Sequence)) {
      append(out, block(std::move(expr.as<Block>())));
      expr = expr.operands.empty() ? Expr() : std::move(expr[0]);
      return lift(expr, out);
    }
    if (expr.is(ExprKind::Conditional)) return lift_conditional(expr, out);
    if (expr.is(ExprKind::Binary) && (is_logical(expr.op()) || expr.op() == Op::Comma))
      return lift_in_order(expr, out);
    return lift_operands(expr, out);
  }

  bool lift_conditional(Expr& expr, Block& out) {
    Block if_true;
    Block if_false;
    bool acts = lift(expr[0], out);
    acts |= lift(expr[1], if_true);
    acts |= lift(expr[2], if_false);
    if (if_true.empty() && if_false.empty()) return acts;
    Variable* result = program_.add_local("chosen", expr.type);
    if_true.push_back(store(result, std::move(expr[1])));
    if_false.push_back(store(result, std::move(expr[2])));
    out.push_back(declare(result));
    out.push_back(when(std::move(expr[0]), std::move(if_true), std::move(if_false)));
    expr = var(result);
    return false;
  }

  bool lift_in_order(Expr& expr, Block& out) {
    Block second;
    const bool first_acts = lift(expr[0], out);
    const bool second_acts = lift(expr[1], second);
    if (second.empty() && expr[0] && expr[1]) return first_acts || second_acts;
    if (expr.op() == Op::Comma) {
      keep_effects(std::move(expr[0]), out);
      append(out, std::move(second));
      expr = std::move(expr[1]);
      return second_acts;
    }
    const Expr result = spill(program_, out, std::move(expr[0]), "condition");
    second.push_back(store(result.variable(), std::move(expr[1])));
    out.push_back(when(expr.op() == Op::And ? result : negation(result), std::move(second)));
    expr = result;
    return false;
  }

  bool lift_operands(Expr& expr, Block& out) {
    std::vector<std::size_t> order(expr.operands.size());
    std::iota(order.begin(), order.end(), 0);
    if (expr.is(ExprKind::Assign) || expr.right_to_left()) std::ranges::reverse(order);
    bool acts = false;
    const std::size_t writers_at_start = writers_;
    for (std::size_t n = 0; n < order.size(); ++n) {
      Block own;
      acts |= lift(expr[order[n]], n == 0 ? out : own);
      if (n > 0 && (acts || !own.empty())) {
        Effects later = effects_of(expr, order[n]);
        later.add(analysis_.of(own));
        const bool may_conflict =
            writers_ != writers_at_start || later.writes_memory || !later.writes.empty();
        for (std::size_t earlier = 0; may_conflict && earlier < n; ++earlier)
          if (effects_of(expr, order[earlier]).conflicts_with(later))
            settle(expr[order[earlier]], uses_as_place(expr, order[earlier]), out);
      }
      append(out, std::move(own));
    }
    if (expr.is(ExprKind::Deref) && expr[0].is(ExprKind::AddressOf))
      expr = deref(std::move(expr[0]));
    if (analysis_.writes_by_itself(expr)) ++writers_;
    return acts || is_store(expr) || expr.is(ExprKind::Call) || is_sync(expr) ||
           expr.effect() != Effect::Pure;
  }

  Effects effects_of(const Expr& expr, std::size_t index) {
    return uses_as_place(expr, index) ? analysis_.of_address(expr[index])
                                      : analysis_.of(expr[index]);
  }

  // Evaluates an operand now.
  void settle(Expr& operand, bool as_place, Block& out) {
    if (as_place) {
      operand = pin(program_, out, std::move(operand));
    } else if (operand.type->is(TypeKind::Array)) {
      for (Expr& element : operand.operands) settle(element, false, out);
    } else if (!is_constant(operand)) {
      if (operand.is(ExprKind::Decay)) operand = decay(std::move(operand[0]));
      operand = spill(program_, out, std::move(operand));
    }
  }

  Program& program_;
  EffectAnalysis analysis_;
  std::size_t writers_ = 0; // How many operators that write have been met so far.
};

} // namespace

void flatten(Program& program, Function& function) {
  function.body = Flattener(program).block(std::move(function.body));
}

void isolate(Program& program, Function& function, const ExprTest& matches) {
  const auto wrap = [&](Expr& expr) {
    if (!matches(expr)) return;
    Block own;
    Expr result;
    if (expr.type->is(TypeKind::Void))
      own.push_back(evaluate(std::move(expr)));
    else
      result = spill(program, own, std::move(expr));
    expr = sequence(std::move(own), std::move(result));
  };
  rewrite_statements(function.body, [&](Stmt stmt, Block& out) {
    Expr* top = &stmt.expr;
    const bool stands_alone = stmt.is(StmtKind::Evaluate) || stmt.is(StmtKind::Declare);
    if (stands_alone && top->is(ExprKind::Assign) && top->op() == Op::None &&
        stmt.is(StmtKind::Evaluate) && (*top)[0].is(ExprKind::Var) &&
        (*top)[0].variable()->storage == Storage::Automatic)
      top = &(*top)[1];
    if (stands_alone) {
      for (Expr& operand : top->operands) rewrite(operand, wrap);
    } else {
      rewrite(*top, wrap);
    }
    rewrite(stmt.step, wrap);
    out.push_back(std::move(stmt));
  });
  flatten(program, function);
}

} // namespace cuport::passes
