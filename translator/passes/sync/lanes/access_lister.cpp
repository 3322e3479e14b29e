#include "translator/passes/sync/lanes/access_lister.h"

#include <algorithm>
#include <utility>

namespace cuport::passes::lanes {

using namespace ir;

namespace {

std::set<Symbol> arrays_of(const Symbols& symbols, const MemoryAccess& access) {
  std::set<Symbol> arrays;
  access.spans.back().start.mentions([&](Symbol symbol) {
    arrays.insert(symbols[symbol].arrays.begin(), symbols[symbol].arrays.end());
    return false;
  });
  std::erase_if(arrays, [&](Symbol symbol) {
    const Variable* variable = symbols[symbol].variable;
    return variable != nullptr ? space_of(variable->storage) != access.space
                               : access.space == Space::Local;
  });
  return arrays;
}

} // namespace

bool stores_through_private_pointer(const Expr& expr) {
  if (expr.is(ExprKind::Builtin) && expr.effect() == Effect::Writes) return true;
  return is_store(expr) && root_variable(expr[0]) == nullptr &&
         access_of(expr[0]).space == Space::Private && is_followed(expr[0].type);
}

AccessLister::AccessLister(Function* kernel, KernelAccesses& result)
    : result_(result), symbols_(result.symbols), variables_(result.symbols), out_(&result.steps),
      indirect_writers_(functions_reaching(kernel, stores_through_private_pointer)),
      logging_(functions_reaching(kernel, is_log)) {
  for (const Function* function : call_tree(kernel)) {
    visit(function->body, [&](const Expr& expr) {
      if (is_store(expr)) note_stored(access_of(expr[0]).space, expr[0].type);
      if (!expr.is(ExprKind::Builtin) || !may_write(expr.effect())) return;
      for (const Expr& operand : expr.operands)
        if (operand.type->is_pointer())
          note_stored(operand.type->access.space, operand.type->element);
    });
  }
  for (const Variable* parameter : kernel->parameters) {
    Contents contents;
    describe_argument(parameter->type, 0, contents);
    variables_.set(parameter, std::move(contents));
  }
  function_body(*kernel);
}

void AccessLister::note_stored(Space space, const Type* type) {
  if (type->record != nullptr)
    for (const Field& field : type->record->fields) note_stored(space, field.type);
  else if (type->is_scalar())
    stored_.emplace(space, type->kind, size_of(type));
  else if (type->element != nullptr)
    note_stored(space, type->element);
}

void AccessLister::describe_argument(const Type* type, std::int64_t offset, Contents& contents) {
  constexpr std::uint64_t kLongestArray = 16;
  if (!is_followed(type)) return;
  if (type->record != nullptr) {
    for (const Field& field : type->record->fields)
      describe_argument(field.type, offset + static_cast<std::int64_t>(field.offset), contents);
  } else if (!type->is_scalar() && type->count <= kLongestArray) {
    for (std::int64_t i = 0; i < static_cast<std::int64_t>(type->count); ++i)
      describe_argument(type->element, offset + i * bytes_of(type->element), contents);
  } else {
    contents[type->is_scalar() ? offset : kAnyOffset] = {
        symbols_.add({.kind = holds_pointers(type) ? SymbolKind::Address : SymbolKind::Input})};
  }
}

void AccessLister::nest(Step step, const std::function<void()>& body) {
  collect(step.body, body);
  if (!step.body.empty()) out_->push_back(std::move(step));
}

void AccessLister::collect(std::vector<Step>& steps, const std::function<void()>& body) {
  std::vector<Step>* const outer = std::exchange(out_, &steps);
  body();
  out_ = outer;
}

void AccessLister::assume(std::vector<Guard> facts) {
  if (facts.empty()) facts.emplace_back();
  for (Guard& fact : facts) {
    fact.outer = guard_;
    guard_ = &result_.guards.emplace_back(std::move(fact));
  }
}

void AccessLister::branch(const Snapshot& before, const Condition& condition,
                          const std::function<void()>& if_true,
                          const std::function<void()>& if_false) {
  Step step{.kind = StepKind::Branch};
  const Guard* const outer = guard_;
  assume(condition.if_true);
  collect(step.body, if_true);
  const Snapshot first = variables_.restore(before);
  guard_ = outer;
  assume(condition.if_false);
  collect(step.otherwise, if_false);
  guard_ = outer;
  variables_.merge(first, condition.value);
  if (!step.body.empty() || !step.otherwise.empty()) out_->push_back(std::move(step));
}

void AccessLister::forget(const Snapshot& changed) {
  Snapshot fresh = changed;
  for (auto& [variable, contents] : fresh)
    for (auto& [offset, scalar] : contents) scalar = {symbols_.unknown({scalar.value}, 0)};
  variables_.merge(fresh, {});
}

void AccessLister::block(const Block& statements) {
  const Guard* const outer = guard_;
  for (const Stmt& stmt : statements) {
    if (stmt.is(StmtKind::Case) || stmt.is(StmtKind::Label)) {
      guard_ = stmt.is(StmtKind::Case) ? switch_guard_ : function_guard_;
      forget(stmt.is(StmtKind::Case) ? changed_in_switch_ : changed_by(function_->body));
      assume({});
      out_->push_back({.kind = stmt.is(StmtKind::Case) ? StepKind::Case : StepKind::Label});
    } else {
      nest({.kind = StepKind::Statement, .stmt = &stmt}, [&] { statement(stmt); });
    }
  }
  guard_ = outer;
}

void AccessLister::statement(const Stmt& stmt) {
  switch (stmt.kind) {
  case StmtKind::Declare:
    if (stmt.variable->storage == Storage::Automatic)
      variables_.set(stmt.variable, contents_of(stmt.expr));
    return;
  case StmtKind::Scope: return block(stmt.body);
  case StmtKind::If: return if_statement(stmt);
  case StmtKind::Switch: return switch_statement(stmt);
  case StmtKind::Return:
    returned_.push_back(contents_of(stmt.expr));
    return out_->push_back({.kind = StepKind::Return});
  case StmtKind::Break: return out_->push_back({.kind = StepKind::Break});
  case StmtKind::Continue: return out_->push_back({.kind = StepKind::Continue});
  case StmtKind::Goto: return out_->push_back({.kind = StepKind::Goto});
  default: stmt.is_loop() ? loop(stmt) : void(contents_of(stmt.expr));
  }
}

void AccessLister::if_statement(const Stmt& stmt) {
  const Condition test = condition(stmt.expr);
  branch(changed_by(stmt), test, [&] { block(stmt.body); }, [&] { block(stmt.otherwise); });
  const auto leaves = [](const Block& arm) { return !arm.empty() && arm.back().is_jump(); };
  if (leaves(stmt.body)) assume(test.if_false);
  if (leaves(stmt.otherwise)) assume(test.if_true);
}

void AccessLister::switch_statement(const Stmt& stmt) {
  contents_of(stmt.expr);
  Snapshot outer = std::exchange(changed_in_switch_, changed_by(stmt));
  const Guard* const outer_guard = std::exchange(switch_guard_, guard_);
  nest({.kind = StepKind::Switch}, [&] { block(stmt.body); });
  forget(std::exchange(changed_in_switch_, std::move(outer)));
  switch_guard_ = outer_guard;
}

void AccessLister::loop(const Stmt& stmt) {
  const Guard* const outer = guard_;
  for (const Stmt& each : stmt.setup) statement(each);
  const Snapshot changed = changed_by(stmt);
  repeat(changed, [&] {
    if (!stmt.is(StmtKind::DoWhile) && stmt.expr) assume(condition(stmt.expr).if_true);
    block(stmt.body);
    if (has_own_jump(stmt.body, StmtKind::Continue)) forget(changed_by(stmt.body));
    contents_of(stmt.step);
    if (stmt.is(StmtKind::DoWhile)) contents_of(stmt.expr);
  });
  guard_ = outer;
  forget(changed);
}

void AccessLister::repeat(Snapshot carried, const std::function<void()>& body) {
  const Symbol round = symbols_.size();
  symbols_.add({.kind = SymbolKind::Round, .range = {0, INFINITY}});
  for (auto& [variable, contents] : carried) {
    if (contents.empty() && is_followed(variable->type))
      contents[kAnyOffset] = {symbols_.unknown()};
    for (auto& [offset, scalar] : contents)
      scalar = {symbols_.add({.kind = SymbolKind::Carried, .operands = {scalar.value}})};
  }
  variables_.restore(carried);
  ++stores_;
  const Symbol outer_round = std::exchange(round_, round);
  nest({.kind = StepKind::Loop, .round = round}, body);
  round_ = outer_round;
  const Snapshot next = variables_.restore(carried);
  for (const auto& [variable, contents] : carried)
    for (const auto& [offset, scalar] : contents)
      close_cycle(scalar.value, round, next.at(variable), offset);
  variables_.restore(next);
}

void AccessLister::close_cycle(const Polynomial& now, Symbol round, const Contents& next,
                               std::int64_t offset) {
  const Polynomial later = offset != kAnyOffset && next.contains(offset)
                               ? next.at(offset).value
                               : variables_.blend(next, {});
  SymbolFacts& facts = symbols_[now.terms.begin()->first[0]];
  facts.operands.push_back(later);
  const Polynomial stride = later - now;
  if (!stride.mentions([&](Symbol symbol) { return symbols_[symbol].origin >= round; }))
    facts.meaning = facts.operands[0] + stride * Polynomial::of(round);
}

void AccessLister::function_body(const Function& function) {
  const Function* const caller = std::exchange(function_, &function);
  const Guard* const outer_guard = std::exchange(function_guard_, guard_);
  nest({.kind = StepKind::Call}, [&] {
    // A goto may lead back, and so make a loop.
    if (has_statement(function.body, StmtKind::Goto))
      repeat({}, [&] { block(function.body); });
    else
      block(function.body);
  });
  function_ = caller;
  function_guard_ = outer_guard;
}

Contents AccessLister::call(const Expr& expr) {
  std::vector<Contents> arguments;
  for (const Expr& operand : expr.operands) arguments.push_back(contents_of(operand));
  // Calls within calls could take exponential time. Each function is still seen once.
  const bool is_too_much = !followed_.insert(expr.function()).second && work_ > kMostWork;
  if (is_too_much || (expr.function()->is_library && logging_.contains(expr.function()))) {
    forget(changed_by(expr));
    return {};
  }
  for (std::size_t i = 0; i < arguments.size(); ++i)
    variables_.set(expr.function()->parameters[i], std::move(arguments[i]));
  std::vector<Contents> outer = std::exchange(returned_, {});
  function_body(*expr.function());
  const std::vector<Contents> results = std::exchange(returned_, std::move(outer));
  if (results.size() == 1) return results[0];
  if (results.size() > 1 && indirect_writers_.contains(expr.function())) forget(changed_by(expr));
  if (!is_followed(expr.type)) return {};
  std::vector<Polynomial> choices;
  for (const Contents& each : results) choices.push_back(variables_.blend(each, {}));
  return {{expr.type->is_scalar() ? 0 : kAnyOffset, {symbols_.unknown(std::move(choices), 0)}}};
}

void list_accesses(Function* kernel, KernelAccesses& result) {
  // So that no loop's round has the number 0.
  result.symbols.add({.kind = SymbolKind::Input});
  const AccessLister lister(kernel, result);
  result.symbols.settle();
  for (Guard& guard : result.guards) guard.value = result.symbols.resolved(guard.value);
  for (MemoryAccess& access : result.accesses) {
    for (Span& span : access.spans) span.start = result.symbols.resolved(span.start);
    access.arrays = arrays_of(result.symbols, access);
  }
}

} // namespace cuport::passes::lanes
