#include "translator/passes/split_expressions.h"

#include "translator/ir/build.h"
#include "translator/ir/place.h"

#include <algorithm>

namespace cuport::passes {
namespace {

using namespace ir;

constexpr unsigned kTallestExpression = 100;

void split(Program& program, Block& block);

bool is_plain_value(const Expr& expr, std::size_t index) {
  return expr[index].type->is_scalar() && !expr[index].is(ExprKind::Decay) &&
         !uses_as_place(expr, index) && !expr.is(ExprKind::Sequence);
}

// Returns the height of what is left. A statement inside an arm of ?: would turn a chain of them
// into nested blocks, which is worse, so there the chain itself stays whole.
unsigned split(Program& program, Expr& expr) {
  if (expr.is(ExprKind::Sequence)) split(program, expr.as<Block>());
  unsigned tallest = 0;
  for (std::size_t i = 0; i < expr.operands.size(); ++i) {
    Expr& operand = expr[i];
    const unsigned height = split(program, operand);
    const bool is_chained = expr.is(ExprKind::Conditional) && i == 2;
    if (height < kTallestExpression || is_chained || !is_plain_value(expr, i)) {
      tallest = std::max(tallest, is_chained ? height - 1 : height);
      continue;
    }
    Block own;
    Expr part = spill(program, own, std::move(operand), "part");
    operand = sequence(std::move(own), std::move(part));
  }
  return tallest + 1;
}

void split(Program& program, Block& block) {
  for (Stmt& stmt : block) {
    if (stmt.is(StmtKind::Case)) continue;
    for (Expr* expr : {&stmt.expr, &stmt.step}) split(program, *expr);
    for (Block* inner : {&stmt.setup, &stmt.body, &stmt.otherwise}) split(program, *inner);
  }
}

} // namespace

void split_deep_expressions(Program& program, Function& function) { split(program, function.body); }

} // namespace cuport::passes
