// Visits and copies trees, and the functions that they call.
#pragma once

#include "translator/ir/program.h"

#include <functional>
#include <map>

namespace cuport::ir {

using ExprTest = std::function<bool(const Expr&)>;
using StmtTest = std::function<bool(const Stmt&)>;

// Operands before their operator, so that `change` may replace the expression that it is given.
void rewrite(Expr& expr, const std::function<void(Expr&)>& change);
void rewrite(Block& block, const std::function<void(Expr&)>& change);

// Inner statements first. `replace` takes each one, and adds to `out` what stands for it.
// It does not see statements inside expressions.
void rewrite_statements(Block& block, const std::function<void(Stmt, Block& out)>& replace);

bool any_expr(const Expr& expr, const ExprTest& test);
bool any_expr(const Stmt& stmt, const ExprTest& test);
bool any_expr(const Block& block, const ExprTest& test);
bool any_stmt(const Stmt& stmt, const StmtTest& test);
bool any_stmt(const Block& block, const StmtTest& test);

template <class Tree> bool has_sync(const Tree& tree) { return any_expr(tree, is_sync); }

template <class Tree> bool has_statement(const Tree& tree, StmtKind kind) {
  return any_stmt(tree, [&](const Stmt& stmt) { return stmt.is(kind); });
}

template <class Tree> void visit(const Tree& tree, const std::function<void(const Expr&)>& look) {
  any_expr(tree, [&](const Expr& expr) {
    look(expr);
    return false;
  });
}

template <class Tree>
void visit_statements(const Tree& tree, const std::function<void(const Stmt&)>& look) {
  any_stmt(tree, [&](const Stmt& stmt) {
    look(stmt);
    return false;
  });
}

// The root and everything that it calls, each function after those that it calls.
std::vector<Function*> call_tree(Function* root);
std::vector<Function*> call_tree(const std::vector<Function*>& roots);

// Whether any function in the call tree holds such an expression.
bool reaches(Function* root, const ExprTest& test);

// The functions in the call tree that hold such an expression, or call one that does.
std::set<const Function*> functions_reaching(Function* root, const ExprTest& test);

// Whether a break, or a continue, in the body of a loop belongs to that loop. With `test`, only
// those that pass it count.
bool has_own_jump(const Block& body, StmtKind jump, const StmtTest& test = nullptr);

// Whether a `case` in this statement belongs to a switch around it.
bool holds_outer_case(const Stmt& stmt);

// The variables that a tree stores to by name, whole or in part.
std::set<const Variable*> assigned_variables(const Block& block);
std::set<const Variable*> assigned_variables(const Stmt& stmt);

using VariableMap = std::map<const Variable*, Variable*>;
void replace_variables(Block& block, const VariableMap& replacements);

// A copy with its own parameters, local variables and labels.
Function* clone(Program& program, const Function& function);

// A copy of a function and of everything that it calls.
Function* clone_tree(Program& program, Function* root);

} // namespace cuport::ir
