// Temporaries and destructors.
#include "translator/frontend/lower/function/function_lowering.h"

namespace cuport::frontend {

// Lowers a full expression, at whose end its temporaries are destroyed.
void FunctionLowering::full_statement(ir::Block& out,
                                      const std::function<void(ir::Block&)>& lower) {
  full_expressions_.emplace_back();
  ir::Block statements;
  lower(statements);
  FullExpression finished = std::move(full_expressions_.back());
  full_expressions_.pop_back();
  ir::append(out, std::move(finished.front));
  ir::append(out, std::move(statements));
  run(finished.cleanups, out);
}

ir::Expr FunctionLowering::full_value(const std::function<ir::Expr()>& lower) {
  ir::Block block;
  ir::Expr result;
  full_statement(block, [&](ir::Block& out) {
    result = lower();
    if (full_expressions_.back().cleanups.empty()) return;
    if (result.type->is(ir::TypeKind::Void))
      out.push_back(ir::evaluate(std::exchange(result, {})));
    else
      result = ir::spill(program_, out, std::move(result));
  });
  return ir::sequence(std::move(block), std::move(result));
}

// Lowers an operand that may not be evaluated.
ir::Expr FunctionLowering::conditionally(const std::function<ir::Expr()>& lower) {
  if (full_expressions_.empty()) return lower();
  ++full_expressions_.back().conditions;
  ir::Expr result = lower();
  --full_expressions_.back().conditions;
  return result;
}

// The place of a new temporary that holds `expr`. One that `lives_on` is bound to a reference.
ir::Expr FunctionLowering::materialize(const clang::Expr* expr, bool lives_on) {
  const clang::QualType type = expr->getType();
  ir::Variable* temporary = program_.add_local("value", types_.of(type));
  const ir::Expr target = ir::var(temporary);
  ir::Block building;
  ir::Expr built = expr->isGLValue() ? value(expr) : build(target, expr, building);

  ir::Block out;
  const bool conditional = !full_expressions_.empty() && full_expressions_.back().conditions > 0;
  if (conditional) {
    // The operand becomes a block of its own, which the temporary must outlive.
    full_expressions_.back().front.push_back(ir::declare(temporary));
    if (built) store(target, std::move(built), out);
  } else {
    out.emplace_back(ir::StmtKind::Declare, std::move(built)).variable = temporary;
  }
  ir::append(out, std::move(building));
  if (type.isDestructedType()) {
    FullExpression& full = full_expressions_.back();
    ir::Variable* flag = conditional ? program_.add_local("is_built", ir::bool_type()) : nullptr;
    if (conditional) {
      full.front.push_back(ir::declare(flag, ir::boolean(false)));
      out.push_back(ir::store(flag, ir::boolean(true)));
    }
    (lives_on ? scopes_.back().cleanups : full.cleanups).push_back({target, type, flag});
  }
  return ir::sequence(std::move(out), target);
}

void FunctionLowering::destroy(const ir::Expr& object, clang::QualType type, ir::Block& out) {
  if (const auto* array = unit_.context.getAsConstantArrayType(type)) {
    const auto count = static_cast<std::int64_t>(array->getZExtSize());
    out.push_back(ir::count_up(program_, 0, count, [&](const ir::Expr& i) {
      ir::Block body;
      destroy(ir::index(object, ir::binary(ir::Op::Sub, ir::integer(count - 1), i)),
              array->getElementType(), body);
      return body;
    }));
    return;
  }
  out.push_back(ir::evaluate(
      call_function(type->getAsCXXRecordDecl()->getDestructor(), Variant::Plain, object, {})));
}

void FunctionLowering::run(const std::vector<Cleanup>& cleanups, ir::Block& out,
                           const std::function<bool(const Cleanup&)>& applies) {
  for (const Cleanup& cleanup : llvm::reverse(cleanups)) {
    if (applies && !applies(cleanup)) continue;
    ir::Block calls;
    destroy(cleanup.place, cleanup.type, cleanup.flag != nullptr ? calls : out);
    if (cleanup.flag != nullptr) out.push_back(ir::when(ir::var(cleanup.flag), std::move(calls)));
  }
}

} // namespace cuport::frontend
