#include "translator/passes/results.h"

#include "translator/ir/build.h"
#include "translator/passes/flatten.h"

namespace cuport::passes {

void lower_results(ir::Program& program, ir::Function& function) {
  using namespace ir;
  bool has_changed = false;
  rewrite(function.body, [&](Expr& expr) {
    if (!expr.is(ExprKind::Builtin) || expr.type->record == nullptr) return;
    Variable* results = program.add_local("results", expr.type);
    results->is_changed_through_pointer = true;
    for (unsigned i = 0; i < expr.type->record->fields.size(); ++i)
      expr.operands.push_back(address_of(member(var(results), i)));
    if (!may_write(expr.effect())) expr.as<Builtin>().effect = Effect::Writes;
    expr.type = void_type();
    expr = sequence(list(declare(results), evaluate(std::move(expr))), var(results));
    has_changed = true;
  });
  if (has_changed) flatten(program, function);
}

} // namespace cuport::passes
