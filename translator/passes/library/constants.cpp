#include "translator/passes/library/constants.h"

#include "translator/ir/build.h"
#include "translator/ir/effects.h"
#include "translator/ir/walk.h"

#include <algorithm>
#include <optional>

namespace cuport::passes {
namespace {

using namespace ir;

bool converts_integer(const Expr& expr) {
  return expr.is(ExprKind::Cast) && expr.type->is(TypeKind::Int) && expr[0].type->is_integer();
}

std::optional<std::int64_t> known_value(const Expr& expr) {
  if (expr.value && (is_constant(expr) || expr.is(ExprKind::Var))) return expr.value;
  if (expr.op() != Op::Not && !converts_integer(expr)) return std::nullopt;
  const std::optional<std::int64_t> inner = known_value(expr[0]);
  if (!inner) return std::nullopt;
  if (expr.op() == Op::Not) return *inner == 0 ? 1 : 0;
  // Every integer type holds these unchanged.
  return *inner >= 0 && *inner <= INT8_MAX ? inner : std::nullopt;
}

bool has_way_in(const Stmt& stmt) {
  return has_statement(stmt, StmtKind::Label) || holds_outer_case(stmt);
}

// The statements that a switch runs for this value, if they make a plain block.
std::optional<Block> chosen_case(const Block& body, std::int64_t value) {
  const auto is_irregular = [](const Stmt& stmt) {
    if (stmt.is(StmtKind::Case)) return stmt.expr && !known_value(stmt.expr);
    return has_way_in(stmt) || (!stmt.is(StmtKind::Break) && has_own_jump({stmt}, StmtKind::Break));
  };
  if (std::ranges::any_of(body, is_irregular)) return std::nullopt;
  auto first = std::ranges::find_if(body, [&](const Stmt& stmt) {
    return stmt.is(StmtKind::Case) && stmt.expr && known_value(stmt.expr) == value;
  });
  if (first == body.end())
    first = std::ranges::find_if(
        body, [](const Stmt& stmt) { return stmt.is(StmtKind::Case) && !stmt.expr; });
  Block chosen;
  for (auto stmt = first; stmt != body.end() && !stmt->is(StmtKind::Break); ++stmt)
    if (!stmt->is(StmtKind::Case)) chosen.push_back(*stmt);
  const auto is_needed = [&](const Stmt& skipped) {
    return skipped.is(StmtKind::Declare) &&
           any_expr(chosen, [&](const Expr& expr) { return expr.variable() == skipped.variable; });
  };
  if (std::any_of(body.begin(), first, is_needed)) return std::nullopt;
  return chosen;
}

// What is left of a branch whose condition is known.
std::optional<Block> chosen_arm(Stmt& stmt) {
  if (!stmt.is(StmtKind::If) && !stmt.is(StmtKind::Switch)) return std::nullopt;
  const std::optional<std::int64_t> value = known_value(stmt.expr);
  if (!value || has_way_in(stmt)) return std::nullopt;
  if (stmt.is(StmtKind::Switch)) return chosen_case(stmt.body, *value);
  return std::move(*value != 0 ? stmt.body : stmt.otherwise);
}

// What is left of `for (i = first; i < end; ++i)` if it goes round once at most, as a loop over the
// words of a value often does. Loops around barriers cost PoCL's compiler exponential time.
std::optional<Block> only_round(Stmt& loop) {
  if (!loop.is(StmtKind::For) || loop.setup.size() != 1 || !loop.setup[0].is(StmtKind::Declare) ||
      !loop.setup[0].expr || loop.expr.op() != Op::Less ||
      (loop.step.op() != Op::PreIncrement && loop.step.op() != Op::PostIncrement))
    return std::nullopt;
  const Variable* counter = loop.setup[0].variable;
  const auto first = known_value(loop.setup[0].expr);
  const auto end = known_value(loop.expr[1]);
  if (loop.expr[0].variable() != counter || loop.step[0].variable() != counter || !first || !end ||
      *first < 0 || *first > INT8_MAX || *end < 0 || *end > *first + 1 || has_way_in(loop))
    return std::nullopt;
  if (*end <= *first) return Block();
  if (counter->is_addressed || assigned_variables(loop.body).contains(counter) ||
      has_own_jump(loop.body, StmtKind::Break) || has_own_jump(loop.body, StmtKind::Continue))
    return std::nullopt;
  append(loop.setup, std::move(loop.body));
  return list(scope(std::move(loop.setup)));
}

void drop_dead_code(Block& block) {
  const bool is_entered = std::ranges::any_of(block, has_way_in);
  Block out;
  for (Stmt& stmt : block) {
    if (!out.empty() && out.back().is_jump() && !is_entered) break;
    drop_dead_code(stmt.body);
    drop_dead_code(stmt.otherwise);
    if (auto rest = stmt.is_loop() ? only_round(stmt) : chosen_arm(stmt))
      append(out, std::move(*rest));
    else
      out.push_back(std::move(stmt));
  }
  block = std::move(out);
}

// Whether a library function switches on this parameter, or passes it to one that does.
bool selects_case(const Function& function, std::size_t index) {
  const Variable* parameter = function.parameters[index];
  if (!function.is_library || parameter->is_addressed) return false;
  const auto is_parameter = [&](const Expr& expr) {
    return (converts_integer(expr) ? expr[0] : expr).variable() == parameter;
  };
  const auto switches = [&](const Stmt& stmt) {
    return stmt.is(StmtKind::Switch) && is_parameter(stmt.expr);
  };
  const auto passes_on = [&](const Expr& expr) {
    for (std::size_t i = 0; expr.is(ExprKind::Call) && i < expr.operands.size(); ++i)
      if (is_parameter(expr[i]) && selects_case(*expr.function(), i)) return true;
    return false;
  };
  return (any_stmt(function.body, switches) || any_expr(function.body, passes_on)) &&
         !assigned_variables(function.body).contains(parameter);
}

void specialize_callee(Program& program, Expr& expr, std::vector<Function*>& copies) {
  Function* copy = nullptr;
  for (std::size_t i = 0; i < expr.operands.size(); ++i) {
    if (!known_value(expr[i]) || !selects_case(*expr.function(), i)) continue;
    if (copy == nullptr) copy = clone(program, *expr.function());
    const Variable* parameter = copy->parameters[i];
    rewrite(copy->body, [&](Expr& use) {
      if (use.variable() == parameter) use = convert(expr[i], parameter->type);
    });
  }
  if (copy == nullptr) return;
  copies.push_back(copy);
  use_library_constants(program, *copy, copies);
  expr = call(copy, std::move(expr.operands));
}

} // namespace

void use_library_constants(Program& program, Function& function, std::vector<Function*>& copies) {
  if (function.is_library) drop_dead_code(function.body);
  rewrite(function.body, [&](Expr& expr) {
    if (expr.is(ExprKind::Call)) return specialize_callee(program, expr, copies);
    if (!function.is_library || !expr.is(ExprKind::Conditional)) return;
    if (const std::optional<std::int64_t> value = known_value(expr[0]))
      expr = convert(Expr(std::move(expr[*value != 0 ? 1 : 2])), expr.type);
  });
}

} // namespace cuport::passes
