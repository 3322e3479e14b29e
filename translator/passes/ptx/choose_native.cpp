#include "translator/passes/ptx/choose_native.h"

#include "translator/ir/build.h"
#include "translator/ir/walk.h"

namespace cuport::passes {
namespace {

using namespace ir;

constexpr std::uint64_t kNamedBarriers = 16;

void choose_arms(Function& function, bool is_for_nvidia) {
  rewrite_statements(function.body, [&](Stmt stmt, Block& out) {
    const bool is_choice = stmt.is(StmtKind::If) && stmt.expr.is(BuiltinId::IsNative);
    if (!is_choice || (is_for_nvidia && stmt.expr[0].value > 1))
      return out.push_back(std::move(stmt));
    Block& arm = is_for_nvidia ? stmt.body : stmt.otherwise;
    rewrite_statements(arm, [&](Stmt each, Block& to) {
      if (each.location.line == 0) each.location = stmt.location;
      to.push_back(std::move(each));
    });
    append(out, std::move(arm));
  });
}

Expr address_as_number(Variable* variable) {
  return cast(variable->type->is(TypeKind::Array) ? decay(var(variable))
                                                  : address_of(var(variable)),
              uint_type(64));
}

void provide_named_barriers(Program& program, Function* kernel) {
  Variable* counters = nullptr;
  for (Function* function : call_tree(kernel))
    rewrite(function->body, [&](Expr& expr) {
      if (!expr.is(BuiltinId::NamedBarriers)) return;
      if (counters == nullptr)
        counters = program.add(Variable{.name = "named_barriers",
                                        .type = array_of(uint_type(), kNamedBarriers),
                                        .storage = Storage::Shared,
                                        .is_written = true});
      expr = cast(address_as_number(counters), uint_type());
    });
  if (counters == nullptr) return;
  Block start = list(evaluate(builtin("clear_named_barriers", void_type(),
                                      list(decay(var(counters))), Effect::Writes)),
                     evaluate(intrinsic(Intrinsic::Barrier, void_type())));
  append(start, std::move(kernel->body));
  kernel->body = std::move(start);
}

// On a CPU, shared memory lies anywhere, but all of one block's lies close together.
void anchor_shared_addresses(Function* kernel, bool is_for_nvidia) {
  Variable* anchor = nullptr;
  reaches(kernel, [&](const Expr& expr) {
    const Variable* variable = expr.variable();
    if (variable != nullptr &&
        (variable->storage == Storage::Shared || variable->storage == Storage::DynamicShared))
      anchor = expr.variable();
    return anchor != nullptr;
  });
  for (Function* function : call_tree(kernel))
    rewrite(function->body, [&](Expr& expr) {
      if (expr.is(BuiltinId::SharedAddress))
        expr.operands.push_back(anchor != nullptr && !is_for_nvidia ? address_as_number(anchor)
                                                                    : integer(0, uint_type(64)));
    });
}

} // namespace

bool has_native_ptx(Function* kernel) {
  return reaches(kernel, [](const Expr& expr) { return expr.is(BuiltinId::IsNative); });
}

void choose_native(Program& program, Function* kernel, bool is_for_nvidia) {
  for (Function* function : call_tree(kernel)) choose_arms(*function, is_for_nvidia);
  provide_named_barriers(program, kernel);
  anchor_shared_addresses(kernel, is_for_nvidia);
}

} // namespace cuport::passes
