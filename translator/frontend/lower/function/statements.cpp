#include "translator/frontend/lower/function/function_lowering.h"
#include "translator/ir/effects.h"

namespace cuport::frontend {
namespace {

using ir::StmtKind;

bool ends_in_jump(const ir::Block& block) { return !block.empty() && block.back().is_jump(); }

bool is_simple(const clang::Stmt* stmt) {
  return isa<clang::Expr, clang::DeclStmt, clang::ReturnStmt, clang::BreakStmt, clang::ContinueStmt,
             clang::GotoStmt>(stmt);
}

// Whether a jump may lead into the statement. The cases of a switch within it do not count.
bool has_entry(const clang::Stmt* stmt, bool counts_cases = true) {
  if (stmt == nullptr) return false;
  if (isa<clang::LabelStmt>(stmt) || (counts_cases && isa<clang::SwitchCase>(stmt))) return true;
  return llvm::any_of(stmt->children(), [&](const clang::Stmt* child) {
    return has_entry(child, counts_cases && !isa<clang::SwitchStmt>(stmt));
  });
}

} // namespace

void refuse_construct(const clang::Stmt* stmt) {
  refuse(stmt->getBeginLoc(), "construct",
         std::string("this construct (") + stmt->getStmtClassName() +
             ") cannot be translated; write it in plainer C++");
}

// Adds a statement with its comments, its blank line and its place in the source.
void FunctionLowering::statement(const clang::Stmt* stmt, ir::Block& out) {
  if (stmt == nullptr) return;
  const clang::SourceLocation begin = stmt->getBeginLoc();
  ir::append(out, text_.comments_before(begin, cursor_));
  const std::size_t first = out.size();
  blaming(text_, begin, [&] { bare_statement(stmt, out); });
  if (first == out.size()) return;
  out[first].starts_paragraph |= text_.follows_blank_line(begin);
  for (std::size_t i = first; i < out.size(); ++i)
    if (out[i].location.line == 0) out[i].location = text_.location(begin);
  if (is_simple(stmt)) {
    ir::Block inner = text_.comments_before(stmt->getEndLoc(), cursor_);
    out.back().comment = text_.comment_after(stmt->getEndLoc(), cursor_);
    out.insert(out.begin() + static_cast<std::ptrdiff_t>(first), inner.begin(), inner.end());
  }
}

void FunctionLowering::bare_statement(const clang::Stmt* stmt, ir::Block& out) {
  if (const auto* expr = dyn_cast<clang::Expr>(stmt)) {
    full_statement(out, [&](ir::Block& inner) { discard(expr, inner); });
  } else if (const auto* declarations = dyn_cast<clang::DeclStmt>(stmt)) {
    for (const clang::Decl* decl : declarations->decls())
      if (const auto* variable = dyn_cast<clang::VarDecl>(decl)) declaration(variable, out);
  } else if (isa<clang::CompoundStmt>(stmt)) {
    out.push_back(ir::scope(body(stmt, {})));
  } else if (const auto* branch = dyn_cast<clang::IfStmt>(stmt)) {
    if_statement(branch, out);
  } else if (const auto* top_tested = dyn_cast<clang::WhileStmt>(stmt)) {
    const clang::Stmt* variable = top_tested->getConditionVariableDeclStmt();
    const clang::Expr* test = top_tested->getCond();
    const ir::Stmt head(StmtKind::While, ir::boolean(true));
    out.push_back(variable != nullptr
                      ? loop_with_variable(head, variable, test, top_tested->getBody(), nullptr)
                      : loop(head, test, {top_tested->getBody()}));
  } else if (const auto* bottom_tested = dyn_cast<clang::DoStmt>(stmt)) {
    out.push_back(
        loop(ir::Stmt(StmtKind::DoWhile), bottom_tested->getCond(), {bottom_tested->getBody()}));
  } else if (const auto* counted = dyn_cast<clang::ForStmt>(stmt)) {
    const clang::Stmt* variable = counted->getConditionVariableDeclStmt();
    const clang::Expr* step = counted->getInc();
    for_statement(stmt, {counted->getInit()}, variable != nullptr ? nullptr : step, out,
                  [&](ir::Stmt head) {
                    if (variable == nullptr)
                      return loop(std::move(head), counted->getCond(), {counted->getBody()});
                    return loop_with_variable(std::move(head), variable, counted->getCond(),
                                              counted->getBody(), step);
                  });
  } else if (const auto* range = dyn_cast<clang::CXXForRangeStmt>(stmt)) {
    for_statement(
        stmt, {range->getInit(), range->getRangeStmt(), range->getBeginStmt(), range->getEndStmt()},
        range->getInc(), out, [&](ir::Stmt head) {
          return loop(std::move(head), range->getCond(),
                      {range->getLoopVarStmt(), range->getBody()});
        });
  } else if (const auto* choice = dyn_cast<clang::SwitchStmt>(stmt)) {
    switch_statement(choice, out);
  } else if (const auto* option = dyn_cast<clang::SwitchCase>(stmt)) {
    case_label(option, out);
  } else if (const auto* labelled = dyn_cast<clang::LabelStmt>(stmt)) {
    out.emplace_back(StmtKind::Label).variable = label(labelled->getDecl());
    statement(labelled->getSubStmt(), out);
  } else if (isa<clang::BreakStmt, clang::ContinueStmt, clang::GotoStmt>(stmt)) {
    jump(stmt, out);
  } else if (const auto* exit = dyn_cast<clang::ReturnStmt>(stmt)) {
    return_statement(exit, out);
  } else if (const auto* hinted = dyn_cast<clang::AttributedStmt>(stmt)) {
    attributed(hinted, out);
  } else if (const auto* code = dyn_cast<clang::GCCAsmStmt>(stmt)) {
    full_statement(out, [&](ir::Block& inner) { assembly(code, inner); });
  } else if (!isa<clang::NullStmt>(stmt)) {
    refuse_construct(stmt);
  }
}

// The statements of a block, or a lone statement, in the present scope.
void FunctionLowering::statements(const clang::Stmt* stmt, ir::Block& out) {
  const auto* block = dyn_cast<clang::CompoundStmt>(stmt);
  if (block == nullptr) return statement(stmt, out);
  const bool prunes = text_.is_library(block->getLBracLoc());
  for (const clang::Stmt* each : block->body())
    if (!prunes || !ends_in_jump(out) || has_entry(block)) statement(each, out);
  ir::append(out, text_.comments_before(block->getRBracLoc(), cursor_));
}

ir::Block FunctionLowering::scoped(Scope scope, const std::function<void(ir::Block&)>& lower) {
  scopes_.push_back(std::move(scope));
  ir::Block block;
  lower(block);
  const Scope finished = std::move(scopes_.back());
  scopes_.pop_back();
  if (!ends_in_jump(block)) run(finished.cleanups, block);
  return block;
}

ir::Block FunctionLowering::body(const clang::Stmt* stmt, Scope scope) {
  if (stmt == nullptr) return {};
  scope.end = stmt->getEndLoc();
  return scoped(std::move(scope), [&](ir::Block& out) { statements(stmt, out); });
}

// A statement with declarations in its head gets a scope around both.
void FunctionLowering::with_prologue(const clang::Stmt* whole,
                                     llvm::ArrayRef<const clang::Stmt*> prologue, ir::Block& out,
                                     const std::function<void(ir::Block&)>& lower) {
  if (llvm::count(prologue, nullptr) == std::ssize(prologue)) return lower(out);
  out.push_back(ir::scope(scoped({.end = whole->getEndLoc()}, [&](ir::Block& inner) {
    for (const clang::Stmt* each : prologue) statement(each, inner);
    lower(inner);
  })));
}

// Template libraries choose their code by constant conditions, and the arm that is not taken may
// assert, synchronise or be untranslatable. The program's own conditions stay, to be read.
std::optional<bool> FunctionLowering::known_condition(const clang::Expr* test) const {
  clang::Expr::EvalResult result;
  if (!text_.is_library(test->getBeginLoc()) || !test->EvaluateAsInt(result, unit_.context))
    return std::nullopt;
  return !result.Val.getInt().isZero();
}

void FunctionLowering::if_statement(const clang::IfStmt* stmt, ir::Block& block) {
  if (stmt->isConsteval()) refuse_construct(stmt);
  with_prologue(
      stmt, {stmt->getInit(), stmt->getConditionVariableDeclStmt()}, block, [&](ir::Block& out) {
        if (const auto chosen = stmt->getNondiscardedCase(unit_.context))
          return ir::append(out, body(*chosen, {}));
        if (const auto known = known_condition(stmt->getCond()); known && !has_entry(stmt))
          return ir::append(out, body(*known ? stmt->getThen() : stmt->getElse(), {}));
        ir::Expr test = full_value([&] { return value(stmt->getCond()); });
        ir::Block if_true = body(stmt->getThen(), {});
        out.push_back(ir::when(std::move(test), std::move(if_true), body(stmt->getElse(), {})));
      });
}

ir::Stmt FunctionLowering::loop(ir::Stmt loop, const clang::Expr* test,
                                llvm::ArrayRef<const clang::Stmt*> parts) {
  if (test != nullptr) loop.expr = full_value([&] { return value(test); });
  const Scope scope{
      .end = parts.back()->getEndLoc(), .catches_break = true, .catches_continue = true};
  loop.body = scoped(scope, [&](ir::Block& out) {
    for (const clang::Stmt* part : parts) statements(part, out);
  });
  return loop;
}

// The variable of a loop's test is made anew in each round, and lives until the step has run. So
// the test and the step both go into the body.
ir::Stmt FunctionLowering::loop_with_variable(ir::Stmt loop, const clang::Stmt* variable,
                                              const clang::Expr* test, const clang::Stmt* repeated,
                                              const clang::Expr* step) {
  const Scope round{.end = repeated->getEndLoc(), .catches_break = true, .catches_continue = true};
  loop.body = scoped(round, [&](ir::Block& out) {
    statement(variable, out);
    ir::Block leave;
    run(scopes_.back().cleanups, leave);
    leave.emplace_back(StmtKind::Break);
    out.push_back(
        ir::when(ir::negation(full_value([&] { return value(test); })), std::move(leave)));
    Scope inner;
    if (step != nullptr) bare_statement(step, inner.step);
    // Each copy of it declares the same temporaries.
    if (inner.step.size() > 1) inner.step = ir::list(ir::scope(std::move(inner.step)));
    ir::append(out, body(repeated, inner));
    if (!ends_in_jump(out)) ir::append(out, std::move(inner.step));
  });
  return loop;
}

void FunctionLowering::for_statement(const clang::Stmt* whole,
                                     llvm::ArrayRef<const clang::Stmt*> setup,
                                     const clang::Expr* step, ir::Block& block,
                                     const std::function<ir::Stmt(ir::Stmt)>& finish) {
  ir::Block lowered = scoped({.end = whole->getEndLoc()}, [&](ir::Block& out) {
    ir::Stmt head(StmtKind::For);
    for (const clang::Stmt* each : setup)
      if (each != nullptr) bare_statement(each, head.setup);
    if (!scopes_.back().cleanups.empty()) out = std::exchange(head.setup, {});
    if (step != nullptr) head.step = full_value([&] { return effects(step); });
    out.push_back(finish(std::move(head)));
  });
  block.push_back(lowered.size() == 1 ? std::move(lowered[0]) : ir::scope(std::move(lowered)));
}

void FunctionLowering::switch_statement(const clang::SwitchStmt* stmt, ir::Block& block) {
  if (is_int128(stmt->getCond()->getType()))
    refuse(stmt->getCond()->getExprLoc(), "type", "a 'switch' cannot take 128 bits; use 'if'");
  with_prologue(
      stmt, {stmt->getInit(), stmt->getConditionVariableDeclStmt()}, block, [&](ir::Block& out) {
        ir::Stmt choice(StmtKind::Switch, full_value([&] { return value(stmt->getCond()); }));
        choice.body = body(stmt->getBody(), {.catches_break = true});
        out.push_back(std::move(choice));
      });
}

void FunctionLowering::case_label(const clang::SwitchCase* label, ir::Block& out) {
  const auto* option = dyn_cast<clang::CaseStmt>(label);
  out.emplace_back(StmtKind::Case,
                   option != nullptr ? constant_expression(option->getLHS()) : ir::Expr());
  if (option != nullptr && option->caseStmtIsGNURange()) {
    const ir::Expr first = folded(option->getLHS());
    const std::int64_t last = folded(option->getRHS()).value.value_or(0);
    constexpr std::int64_t kLongestRange = 4096;
    if (last - first.value.value_or(0) > kLongestRange) refuse_construct(label);
    for (std::int64_t each = first.value.value_or(0) + 1; each <= last; ++each)
      out.emplace_back(StmtKind::Case, ir::integer(each, first.type));
  }
  statement(label->getSubStmt(), out);
}

void FunctionLowering::jump(const clang::Stmt* stmt, ir::Block& out) {
  const auto* go_to = dyn_cast<clang::GotoStmt>(stmt);
  const bool breaks = isa<clang::BreakStmt>(stmt);
  for (const Scope& scope : llvm::reverse(scopes_)) {
    run(scope.cleanups, out, [&](const Cleanup& cleanup) {
      if (go_to == nullptr) return true;
      const clang::SourceLocation target = go_to->getLabel()->getLocation();
      return text_.is_before(scope.end, target) ||
             (cleanup.decl != nullptr && text_.is_before(target, cleanup.decl->getLocation()));
    });
    if (isa<clang::ContinueStmt>(stmt)) ir::append(out, scope.step);
    if (go_to == nullptr && (breaks ? scope.catches_break : scope.catches_continue)) break;
  }
  if (go_to != nullptr)
    out.emplace_back(StmtKind::Goto).variable = label(go_to->getLabel());
  else
    out.emplace_back(breaks ? StmtKind::Break : StmtKind::Continue);
}

void FunctionLowering::return_statement(const clang::ReturnStmt* stmt, ir::Block& out) {
  const clang::Expr* given = stmt->getRetValue();
  const clang::QualType type = decl_->getReturnType();
  const clang::VarDecl* in_place = stmt->getNRVOCandidate();
  if (!result_ || (in_place != nullptr && !in_place->isNRVOVariable())) in_place = nullptr;
  ir::Expr result;
  if (given == nullptr || in_place != nullptr) {
    if (isa<clang::CXXConstructorDecl>(decl_) && variant_ == Variant::ByValue) result = self_;
  } else if (result_) {
    full_statement(out, [&](ir::Block& inner) { initialize(result_, given, inner); });
  } else if (type->isVoidType()) {
    bare_statement(given, out);
  } else {
    const bool refers = type->isReferenceType() && variant_ == Variant::Plain;
    result = full_value([&] { return refers ? address(given, type) : value(given); });
  }
  ir::Block cleanups;
  for (const Scope& scope : llvm::reverse(scopes_))
    run(scope.cleanups, cleanups,
        [&](const Cleanup& cleanup) { return in_place == nullptr || cleanup.decl != in_place; });
  if (result && !cleanups.empty() && !ir::is_constant(result))
    result = ir::spill(program_, out, std::move(result), "result");
  ir::append(out, std::move(cleanups));
  out.emplace_back(StmtKind::Return, std::move(result));
}

void FunctionLowering::attributed(const clang::AttributedStmt* stmt, ir::Block& out) {
  statement(stmt->getSubStmt(), out);
  if (out.empty() || !out.back().is_loop()) return;
  using Hint = clang::LoopHintAttr;
  for (const clang::Attr* attribute : stmt->getAttrs()) {
    const auto* hint = dyn_cast<Hint>(attribute);
    if (hint != nullptr && hint->getOption() == Hint::Unroll)
      out.back().unroll = hint->getState() == Hint::Disable ? 1 : 0;
    else if (hint != nullptr && hint->getOption() == Hint::UnrollCount)
      out.back().unroll = std::max<std::int64_t>(1, folded(hint->getValue()).value.value_or(1));
  }
}

ir::Variable* FunctionLowering::label(const clang::LabelDecl* decl) {
  ir::Variable*& variable = labels_[decl];
  if (variable == nullptr)
    variable = program_.add(ir::Variable{
        .name = plain_name(decl), .type = ir::void_type(), .storage = ir::Storage::Label});
  return variable;
}

} // namespace cuport::frontend
