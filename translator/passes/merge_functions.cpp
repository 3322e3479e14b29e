#include "translator/passes/merge_functions.h"

#include "translator/ir/compare.h"
#include "translator/ir/walk.h"

#include <algorithm>

namespace cuport::passes {

void merge_functions(const std::vector<ir::Function*>& kernels) {
  std::map<const ir::Function*, ir::Function*> kept_for;
  std::map<std::string, std::vector<ir::Function*>> kept;
  for (ir::Function* function : ir::call_tree(kernels)) {
    ir::rewrite(function->body, [&](ir::Expr& expr) {
      if (expr.is(ir::ExprKind::Call))
        expr.as<ir::FunctionCall>().function = kept_for.at(expr.function());
    });
    std::vector<ir::Function*>& namesakes = kept[function->name];
    const auto twin = std::ranges::find_if(
        namesakes, [&](const ir::Function* other) { return ir::same(*function, *other); });
    if (twin == namesakes.end()) {
      kept_for[function] = namesakes.emplace_back(function);
      continue;
    }
    kept_for[function] = *twin;
    // What was learned about one copy's variables must hold for every caller of the other.
    std::vector<ir::Variable*> merged = function->parameters;
    std::vector<ir::Variable*> staying = (*twin)->parameters;
    ir::visit_statements(function->body,
                         [&](const ir::Stmt& stmt) { merged.push_back(stmt.variable); });
    ir::visit_statements((*twin)->body,
                         [&](const ir::Stmt& stmt) { staying.push_back(stmt.variable); });
    for (std::size_t i = 0; i < merged.size(); ++i)
      if (merged[i] != nullptr)
        staying[i]->is_changed_through_pointer |= merged[i]->is_changed_through_pointer;
  }
}

} // namespace cuport::passes
