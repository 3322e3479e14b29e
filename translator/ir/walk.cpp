#include "translator/ir/walk.h"

#include "translator/ir/place.h"

#include <algorithm>

namespace cuport::ir {
namespace {

void collect_calls(Function* function, std::set<const Function*>& seen,
                   std::vector<Function*>& order) {
  if (!seen.insert(function).second) {
    return;
  }
  visit(function->body, [&](const Expr& expr) {
    if (expr.is(ExprKind::Call)) {
      collect_calls(expr.function(), seen, order);
    }
  });
  order.push_back(function);
}

template <class Tree> std::set<const Variable*> assigned_in(const Tree& tree) {
  std::set<const Variable*> assigned;
  visit(tree, [&](const Expr& expr) {
    if (const Variable* root = is_store(expr) ? root_variable(expr[0]) : nullptr) {
      assigned.insert(root);
    }
  });
  return assigned;
}

} // namespace

void rewrite(Expr& expr, const std::function<void(Expr&)>& change) {
  if (!expr) {
    return;
  }
  if (expr.is(ExprKind::Sequence)) rewrite(expr.as<Block>(), change);
  for (Expr& operand : expr.operands) {
    rewrite(operand, change);
  }
  change(expr);
}

void rewrite(Block& block, const std::function<void(Expr&)>& change) {
  for (Stmt& stmt : block) {
    rewrite(stmt.setup, change);
    rewrite(stmt.expr, change);
    rewrite(stmt.step, change);
    rewrite(stmt.body, change);
    rewrite(stmt.otherwise, change);
  }
}

void rewrite_statements(Block& block, const std::function<void(Stmt, Block&)>& replace) {
  Block out;
  for (Stmt& stmt : block) {
    rewrite_statements(stmt.setup, replace);
    rewrite_statements(stmt.body, replace);
    rewrite_statements(stmt.otherwise, replace);
    replace(std::move(stmt), out);
  }
  block = std::move(out);
}

bool any_expr(const Expr& expr, const ExprTest& test) {
  return expr && (test(expr) || any_expr(expr.statements(), test) ||
                  std::ranges::any_of(
                      expr.operands, [&](const Expr& operand) { return any_expr(operand, test); }));
}

bool any_expr(const Stmt& stmt, const ExprTest& test) {
  return any_expr(stmt.setup, test) || any_expr(stmt.expr, test) || any_expr(stmt.step, test) ||
         any_expr(stmt.body, test) || any_expr(stmt.otherwise, test);
}

bool any_expr(const Block& block, const ExprTest& test) {
  return std::ranges::any_of(block, [&](const Stmt& stmt) { return any_expr(stmt, test); });
}

bool any_stmt(const Stmt& stmt, const StmtTest& test) {
  return test(stmt) || any_stmt(stmt.setup, test) || any_stmt(stmt.body, test) ||
         any_stmt(stmt.otherwise, test);
}

bool any_stmt(const Block& block, const StmtTest& test) {
  return std::ranges::any_of(block, [&](const Stmt& stmt) { return any_stmt(stmt, test); });
}

std::vector<Function*> call_tree(Function* root) { return call_tree(std::vector{root}); }

std::vector<Function*> call_tree(const std::vector<Function*>& roots) {
  std::set<const Function*> seen;
  std::vector<Function*> order;
  for (Function* root : roots) {
    collect_calls(root, seen, order);
  }
  return order;
}

bool reaches(Function* root, const ExprTest& test) {
  return !functions_reaching(root, test).empty();
}

std::set<const Function*> functions_reaching(Function* root, const ExprTest& test) {
  std::set<const Function*> found;
  for (const Function* function : call_tree(root)) {
    if (any_expr(function->body,
                 [&](const Expr& expr) { return test(expr) || found.contains(expr.function()); })) {
      found.insert(function);
    }
  }
  return found;
}

bool has_own_jump(const Block& body, StmtKind jump, const StmtTest& test) {
  return std::ranges::any_of(body, [&](const Stmt& stmt) {
    if (stmt.is_loop() || (stmt.is(StmtKind::Switch) && jump == StmtKind::Break)) return false;
    return (stmt.is(jump) && (!test || test(stmt))) || has_own_jump(stmt.body, jump, test) ||
           has_own_jump(stmt.otherwise, jump, test);
  });
}

bool holds_outer_case(const Stmt& stmt) {
  return stmt.is(StmtKind::Case) ||
         (!stmt.is(StmtKind::Switch) && (std::ranges::any_of(stmt.body, holds_outer_case) ||
                                         std::ranges::any_of(stmt.otherwise, holds_outer_case)));
}

std::set<const Variable*> assigned_variables(const Block& block) { return assigned_in(block); }
std::set<const Variable*> assigned_variables(const Stmt& stmt) { return assigned_in(stmt); }

void replace_variables(Block& block, const VariableMap& replacements) {
  const auto replace = [&](Variable*& variable) {
    if (const auto found = replacements.find(variable); found != replacements.end()) {
      variable = found->second;
    }
  };
  rewrite(block, [&](Expr& expr) {
    if (expr.is(ExprKind::Var)) replace(expr.as<Variable*>());
  });
  rewrite_statements(block, [&](Stmt stmt, Block& out) {
    replace(stmt.variable);
    out.push_back(std::move(stmt));
  });
}

Function* clone(Program& program, const Function& function) {
  Function* copy = program.add(function);
  VariableMap copies;
  for (Variable*& parameter : copy->parameters) {
    parameter = copies[parameter] = program.add(*parameter);
  }
  visit_statements(function.body, [&](const Stmt& stmt) {
    const Variable* variable = stmt.variable;
    if (variable != nullptr && variable->storage <= Storage::Label && !copies.contains(variable)) {
      copies[variable] = program.add(*variable);
    }
  });
  replace_variables(copy->body, copies);
  return copy;
}

Function* clone_tree(Program& program, Function* root) {
  std::map<const Function*, Function*> copies;
  for (const Function* function : call_tree(root)) {
    Function* copy = copies[function] = clone(program, *function);
    rewrite(copy->body, [&](Expr& expr) {
      if (expr.is(ExprKind::Call)) {
        expr.as<FunctionCall>().function = copies.at(expr.function());
      }
    });
  }
  return copies.at(root);
}

} // namespace cuport::ir
