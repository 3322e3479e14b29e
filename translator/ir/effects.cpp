#include "translator/ir/effects.h"

#include "translator/ir/place.h"
#include "translator/ir/walk.h"

#include <algorithm>

namespace cuport::ir {
namespace {

bool disturbs(const Effects& writer, const Effects& other) {
  return (writer.writes_memory && (other.reads_memory || other.writes_memory)) ||
         overlap(writer.writes, other.reads) || overlap(writer.writes, other.writes);
}

// A built-in or an intrinsic that must keep its place among loads and stores.
bool is_ordered(const Expr& expr) {
  if (expr.is(ExprKind::Builtin)) {
    return expr.effect() != Effect::Pure && expr.effect() != Effect::Reads;
  }
  return is_sync(expr) || expr.is(Intrinsic::Exit);
}

} // namespace

bool overlap(const std::set<const Variable*>& some, const std::set<const Variable*>& others) {
  return std::ranges::any_of(some, [&](const Variable* each) { return others.contains(each); });
}

void Effects::add(const Effects& other) {
  reads.insert(other.reads.begin(), other.reads.end());
  writes.insert(other.writes.begin(), other.writes.end());
  reads_memory |= other.reads_memory;
  writes_memory |= other.writes_memory;
}

bool Effects::conflicts_with(const Effects& other) const {
  return disturbs(*this, other) || disturbs(other, *this);
}

Effects EffectAnalysis::of(const Expr& expr) {
  Effects effects;
  collect(expr, true, effects);
  return effects;
}

Effects EffectAnalysis::of(const Block& block) {
  Effects effects;
  collect(block, effects);
  return effects;
}

Effects EffectAnalysis::of_address(const Expr& place) {
  Effects effects;
  collect(place, false, effects);
  return effects;
}

bool EffectAnalysis::writes_by_itself(const Expr& expr) {
  return is_store(expr) || is_ordered(expr) ||
         (expr.is(ExprKind::Call) && of_call(expr.function()).writes_memory);
}

void EffectAnalysis::collect(const Expr& expr, bool loaded, Effects& effects) {
  collect(expr.statements(), effects);
  for (std::size_t i = 0; i < expr.operands.size(); ++i) {
    collect(expr[i], expr.is(ExprKind::Sequence) ? loaded : !uses_as_place(expr, i), effects);
  }
  if (loaded && is_place(expr)) {
    touch(expr, false, effects);
  } else if (is_store(expr)) {
    touch(expr[0], true, effects);
  } else if (expr.is(ExprKind::Call)) {
    effects.add(of_call(expr.function()));
  } else if (is_ordered(expr)) {
    effects.writes_memory = true;
  } else if (expr.is(ExprKind::Builtin) && expr.effect() == Effect::Reads) {
    effects.reads_memory = true;
  }
}

void EffectAnalysis::collect(const Block& block, Effects& effects) {
  visit_statements(block, [&](const Stmt& stmt) {
    collect(stmt.expr, true, effects);
    collect(stmt.step, true, effects);
  });
}

void EffectAnalysis::touch(const Expr& place, bool writes, Effects& effects) const {
  const Variable* root = root_variable(place);
  const bool local = root != nullptr && root->storage == Storage::Automatic;
  if (local && call_depth_ > 0) {
    return;
  }
  if (local && !root->is_addressed) {
    (writes ? effects.writes : effects.reads).insert(root);
  } else {
    (writes ? effects.writes_memory : effects.reads_memory) = true;
  }
}

const Effects& EffectAnalysis::of_call(const Function* function) {
  // Every function in a long chain of calls is analysed, so none may look all the way down.
  constexpr unsigned kDeepestCall = 24;
  const auto [entry, is_new] = functions_.try_emplace(function);
  // This is also what a recursive call finds.
  if (is_new) entry->second.reads_memory = entry->second.writes_memory = true;
  if (is_new && call_depth_ < kDeepestCall) {
    ++call_depth_;
    entry->second = of(function->body);
    --call_depth_;
  }
  return entry->second;
}

bool may_change_something(const Expr& expr) {
  return any_expr(expr, [](const Expr& part) {
    return is_store(part) || is_ordered(part) || part.is(ExprKind::Call) ||
           part.is(ExprKind::Sequence);
  });
}

bool is_constant(const Expr& expr) {
  switch (expr.kind()) {
  case ExprKind::Literal:
  case ExprKind::Named:
  case ExprKind::Null: return true;
  case ExprKind::Unary:
  case ExprKind::Binary:
  case ExprKind::Conditional:
  case ExprKind::Cast: return std::ranges::all_of(expr.operands, is_constant);
  default: return false;
  }
}

} // namespace cuport::ir
