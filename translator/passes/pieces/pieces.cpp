#include "translator/passes/pieces/pieces.h"

#include "translator/ir/build.h"
#include "translator/ir/walk.h"
#include "translator/passes/sync/jumps.h"

namespace cuport::passes {

using namespace ir;

namespace {

bool is_weak_sync(const Expr& expr) { return is_sync(expr) && expr.intrinsic().is_weak; }

} // namespace

Pieces::Pieces(Program& program)
    : program_(program), piece_(program.add_local("piece", uint_type())) {
  // Or Intel's compiler threads jumps through the switch, and then loses its way.
  piece_->is_volatile = true;
}

void Pieces::begin(int piece) { pieces_.emplace_back(StmtKind::Case, integer(piece)); }

Block Pieces::go_to(int piece) const {
  return list(store(piece_, integer(piece)), Stmt(StmtKind::Continue));
}

bool Pieces::holds_stop(const Expr& expr) const {
  return any_expr(expr, [&](const Expr& part) { return is_stop(part); });
}

// A piece is left by `continue`, which a loop inside the piece would catch.
bool Pieces::must_split(const Stmt& stmt) const {
  return any_expr(stmt, [&](const Expr& expr) { return is_stop(expr); }) ||
         holds_outer_case(stmt) || any_stmt(stmt, [](const Stmt& each) {
           return each.is(StmtKind::Label) ||
                  (each.is_loop() &&
                   (has_statement(each, StmtKind::Return) || has_statement(each, StmtKind::Goto)));
         });
}

int Pieces::piece_at(const Variable* label) {
  const auto [entry, is_new] = labels_.try_emplace(label, count_);
  return is_new ? new_piece() : entry->second;
}

void Pieces::statements(Block block, const Targets& targets) {
  for (Stmt& stmt : block) {
    if (holds_stop(stmt.expr) && (stmt.is(StmtKind::Evaluate) || stmt.is(StmtKind::Declare))) {
      stop(std::move(stmt));
    } else if (stmt.is(StmtKind::Declare)) {
      keep(std::move(stmt));
    } else if (must_split(stmt)) {
      split(std::move(stmt), targets);
    } else {
      Block whole = list(std::move(stmt));
      redirect(whole, targets);
      append(pieces_, std::move(whole));
    }
  }
}

// A variable outlives the piece that declares it.
void Pieces::keep(Stmt declaration) {
  Block front;
  const bool is_new = declared_.insert(declaration.variable).second;
  hoist_declaration(program_, std::move(declaration), is_new ? front_ : front, pieces_);
}

// Sends the jumps that leave an unsplit statement to their pieces.
void Pieces::redirect(Block& block, const Targets& targets) {
  Block out;
  for (Stmt& stmt : block) {
    if (stmt.is(StmtKind::Return)) {
      append(out, leave(std::move(stmt)));
    } else if (stmt.is(StmtKind::Goto)) {
      append(out, go_to(piece_at(stmt.variable)));
    } else if (stmt.is(StmtKind::Continue) || (stmt.is(StmtKind::Break) && targets.on_break >= 0)) {
      append(out, go_to(stmt.is(StmtKind::Break) ? targets.on_break : targets.on_continue));
    } else {
      const Targets inner = {stmt.is(StmtKind::Switch) ? -1 : targets.on_break,
                             targets.on_continue};
      if (!stmt.is_loop()) redirect(stmt.body, inner);
      redirect(stmt.otherwise, inner);
      out.push_back(std::move(stmt));
    }
  }
  block = std::move(out);
}

void Pieces::split(Stmt stmt, const Targets& targets) {
  if (stmt.is_loop()) return loop(std::move(stmt), targets);
  if (stmt.is(StmtKind::Switch)) return choice(std::move(stmt), targets);
  if (stmt.is(StmtKind::Label)) return begin(piece_at(stmt.variable));
  if (stmt.is(StmtKind::Scope)) return statements(std::move(stmt.body), targets);
  const int other = new_piece();
  if (stmt.is(StmtKind::Case)) {
    targets.cases->push_back(std::move(stmt));
    append(*targets.cases, go_to(other));
    return begin(other);
  }
  const int end = stmt.otherwise.empty() ? other : new_piece();
  pieces_.push_back(when(negation(std::move(stmt.expr)), go_to(other)));
  statements(std::move(stmt.body), targets);
  if (end != other) {
    append(pieces_, go_to(end));
    begin(other);
    statements(std::move(stmt.otherwise), targets);
  }
  begin(end);
}

void Pieces::choice(Stmt stmt, const Targets& targets) {
  const int end = new_piece();
  const std::size_t position = pieces_.size();
  pieces_.emplace_back(StmtKind::Switch, std::move(stmt.expr));
  append(pieces_, go_to(end));
  Block cases;
  statements(std::move(stmt.body), {end, targets.on_continue, &cases});
  pieces_[position].body = std::move(cases);
  begin(end);
}

void Pieces::loop(Stmt stmt, const Targets& targets) {
  const bool keeps_step = any_expr(stmt.body, is_weak_sync);
  statements(std::move(stmt.setup), targets);
  const int top = new_piece();
  const int latch = new_piece();
  const int end = new_piece();
  const Block test = stmt.expr ? list(when(negation(stmt.expr), go_to(end))) : Block();
  begin(top);
  if (!stmt.is(StmtKind::DoWhile)) append(pieces_, test);
  statements(std::move(stmt.body), {end, latch, targets.cases});
  begin(latch);
  end_round(keeps_step);
  if (stmt.step) pieces_.push_back(evaluate(std::move(stmt.step)));
  if (stmt.is(StmtKind::DoWhile)) append(pieces_, test);
  append(pieces_, go_to(top));
  begin(end);
}

} // namespace cuport::passes
