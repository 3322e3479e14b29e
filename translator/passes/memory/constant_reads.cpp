#include "translator/passes/memory/constant_reads.h"

#include "translator/ir/place.h"
#include "translator/ir/walk.h"
#include "translator/passes/sync/uniformity.h"

#include <utility>

namespace cuport::passes {
namespace {

using namespace ir;

constexpr std::size_t kAlikeForOneApart = 2;

class ThreadDependence {
public:
  explicit ThreadDependence(const std::vector<Function*>& functions) {
    for (std::size_t before = ~std::size_t{0}; std::exchange(before, found()) != found();)
      for (const Function* function : functions) follow(*function);
  }

  bool varies(const Expr& expr) const {
    return any_expr(expr, [&](const Expr& part) {
      return is_source_of_variety(part) || results_.contains(part.function()) ||
             variables_.contains(part.variable()) ||
             (part.is(ExprKind::Var) && part.variable()->storage == Storage::Automatic &&
              part.variable()->is_changed_through_pointer);
    });
  }

private:
  std::size_t found() const { return variables_.size() + results_.size(); }

  void flow(const Expr& from, const Variable* to) {
    if (to != nullptr && to->storage == Storage::Automatic && varies(from)) variables_.insert(to);
  }

  void follow(const Function& function) {
    visit_statements(function.body, [&](const Stmt& stmt) {
      if (stmt.is(StmtKind::Declare)) flow(stmt.expr, stmt.variable);
      if (stmt.is(StmtKind::Return) && varies(stmt.expr)) results_.insert(&function);
    });
    visit(function.body, [&](const Expr& expr) {
      if (is_store(expr)) flow(expr, root_variable(expr[0]));
      if (!expr.is(ExprKind::Call)) return;
      for (std::size_t index = 0; index < expr.operands.size(); ++index)
        flow(expr[index], expr.function()->parameters[index]);
    });
  }

  std::set<const Variable*> variables_;
  std::set<const Function*> results_;
};

bool is_in_constant_memory(const Expr& expr) {
  return (expr.is(ExprKind::Index) || expr.is(ExprKind::Deref)) &&
         access_of(expr).space == Space::Constant;
}

} // namespace

bool broadcasts_constants(Function* kernel) {
  if (!reaches(kernel, is_in_constant_memory)) return true;
  const std::vector<Function*> functions = call_tree(kernel);
  const ThreadDependence dependence(functions);
  std::size_t alike = 0, apart = 0;
  bool has_table = false;
  for (const Function* function : functions)
    visit(function->body, [&](const Expr& expr) {
      has_table |= expr.is(ExprKind::Var) && expr.variable()->storage == Storage::Table;
      if (is_in_constant_memory(expr))
        ++(dependence.varies(expr) ? apart : alike);
      else if (expr.is(ExprKind::Var) && expr.variable()->storage == Storage::ConstantMemory &&
               !expr.type->is(TypeKind::Array))
        ++alike;
    });
  // nvcc reads tables from global memory, so only its variables may be read more slowly.
  return apart == 0 || (!has_table && alike >= kAlikeForOneApart * apart);
}

} // namespace cuport::passes
