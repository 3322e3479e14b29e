#include "translator/passes/spaces/publish.h"

#include "translator/ir/build.h"
#include "translator/ir/constants.h"
#include "translator/ir/walk.h"

namespace cuport::passes {

bool ConstantPublisher::publish(ir::Function* kernel, Flows& flows) {
  using namespace ir;
  const auto is_published = [&](Flows::Node address) {
    return (flows.graph.facts(address) & kPublished) != 0;
  };
  bool changed = false;
  for (const auto& [variable, nodes] : flows.variables) {
    if (variable->storage != Storage::ConstantMemory || !is_published(nodes.address)) continue;
    variable->storage = Storage::Device;
    changed = true;
  }
  std::map<std::uint32_t, Variable*> stand_ins;
  for (Function* function : call_tree(kernel)) {
    rewrite(function->body, [&](Expr& expr) {
      Variable* table = expr.is(ExprKind::Var) && expr.variable()->storage == Storage::Table
                            ? expr.variable()
                            : nullptr;
      if (table == nullptr && !expr.is(ExprKind::String)) return;
      if (!is_published(table != nullptr ? flows.variables.at(table).address
                                         : flows.strings.at(expr.text())))
        return;
      const std::uint32_t index = index_of(table, table != nullptr ? table->initial : expr);
      Variable*& stand_in = stand_ins[index];
      if (stand_in == nullptr)
        stand_in = program_.add(Variable{.name = variables_[index].source_name,
                                         .type = expr.type,
                                         .storage = Storage::Device,
                                         .is_const = true,
                                         .module_index = index,
                                         .is_addressed = true});
      expr = var(stand_in);
    });
  }
  return changed || !stand_ins.empty();
}

std::uint32_t ConstantPublisher::index_of(const ir::Variable* table, const ir::Expr& value) {
  const auto [known, is_new] =
      indices_.try_emplace({table, table != nullptr ? "" : value.text()}, variables_.size());
  if (is_new)
    variables_.push_back(
        {.symbol = (table != nullptr ? ".table." : ".string.") + std::to_string(known->second),
         .source_name = table != nullptr ? table->name : "text_" + std::to_string(known->second),
         .size = ir::size_of(value.type),
         .initial = ir::bytes_of(value)});
  return known->second;
}

} // namespace cuport::passes
