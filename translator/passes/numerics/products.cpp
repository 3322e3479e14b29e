#include "translator/passes/numerics/products.h"

#include "translator/ir/build.h"
#include "translator/ir/walk.h"

#include <algorithm>

namespace cuport::passes {
namespace {

using namespace ir;

bool is_product(const Expr& expr) {
  return expr.is(ExprKind::Binary) && expr.op() == Op::Mul && expr.type->is(TypeKind::Float);
}

// Tests whether an expression is a sum in which a product has a rival.
ExprTest rivalry_in(const Function& function) {
  std::set<const Variable*> holders;
  visit_statements(function.body, [&](const Stmt& stmt) {
    if (stmt.is(StmtKind::Declare) && is_product(stmt.expr)) holders.insert(stmt.variable);
  });
  visit(function.body, [&](const Expr& expr) {
    if (!expr.is(ExprKind::Assign) || !expr[0].variable()) return;
    if (expr.op() == Op::Mul || (expr.op() == Op::None && is_product(expr[1])))
      holders.insert(expr[0].variable());
  });
  return [holders = std::move(holders)](const Expr& expr) {
    const auto may_be_product = [&](const Expr& term) {
      return is_product(term) || holders.contains(term.variable());
    };
    return (expr.op() == Op::Add || expr.op() == Op::Sub) &&
           std::ranges::any_of(expr.operands, is_product) &&
           std::ranges::all_of(expr.operands, may_be_product);
  };
}

} // namespace

bool has_rival_products(Function* kernel) {
  return std::ranges::any_of(call_tree(kernel), [](const Function* function) {
    return any_expr(function->body, rivalry_in(*function));
  });
}

void hide_rival_products(Function* kernel) {
  for (Function* function : call_tree(kernel)) {
    const ExprTest has_rivals = rivalry_in(*function);
    rewrite(function->body, [&](Expr& expr) {
      if (!has_rivals(expr)) return;
      for (Expr& term : expr.operands)
        if (is_product(term))
          term = builtin(std::string("product_") + scalar_name(term.type), term.type,
                         std::move(term.operands));
    });
  }
}

} // namespace cuport::passes
