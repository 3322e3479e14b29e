#include "translator/passes/sync/resumable.h"

#include "translator/ir/build.h"
#include "translator/ir/walk.h"
#include "translator/passes/sync/inline_syncs.h"
#include "translator/passes/sync/intrinsics.h"
#include "translator/passes/sync/jumps.h"
#include "translator/passes/waits/stall_notes.h"

#include <algorithm>

namespace cuport::passes {
namespace {

using namespace ir;

// One of the constants that builtins/resumable.cl defines.
Expr state(const std::string& name) { return {ExprKind::Literal, uint_type(), name}; }

std::string wait_for(const Expr& sync) {
  if (is_barrier(sync)) return "AT_BARRIER";
  if (is_shuffle(sync)) return "AT_SHUFFLE";
  switch (sync.intrinsic().which) {
  case Intrinsic::Yield: return "YIELDING";
  case Intrinsic::Ballot: return "AT_BALLOT";
  case Intrinsic::MatchAny: return "AT_MATCH";
  default: return "AT_SYNC";
  }
}

bool is_weak_sync(const Expr& expr) { return is_sync(expr) && expr.intrinsic().is_weak; }

// A piece is left by `continue`, which a loop inside the piece would catch.
bool must_split(const Stmt& stmt) {
  return has_sync(stmt) || holds_outer_case(stmt) || any_stmt(stmt, [](const Stmt& each) {
           return each.is(StmtKind::Label) ||
                  (each.is_loop() &&
                   (has_statement(each, StmtKind::Return) || has_statement(each, StmtKind::Goto)));
         });
}

class StateMachine {
public:
  explicit StateMachine(Program& program) : program_(program) {}

  Block build(Block body) {
    // Or Intel's compiler threads jumps through the switch, and then loses its way.
    piece_->is_volatile = true;
    begin(new_piece());
    statements(std::move(body), {});
    // Without a default, an unknown piece would loop for ever, and PoCL miscompiles that.
    append(pieces_, list(Stmt(StmtKind::Case), store(waiting_, state("EXITED"))));

    Stmt choice(StmtKind::Switch, var(piece_));
    choice.body = std::move(pieces_);
    Variable* scheduler = program_.add(Variable{
        .name = "scheduler", .type = opaque_type("SchedulerState"), .storage = Storage::Shared});
    Stmt rounds(StmtKind::DoWhile,
                builtin("schedule_round", bool_type(),
                        list(address_of(var(scheduler)), address_of(var(waiting_)), var(piece_),
                             var(mask_), address_of(var(word_)), var(source_)),
                        Effect::Fence));
    rounds.body.push_back(
        loop_while(binary(Op::Equal, var(waiting_), state("RUNNING")), list(std::move(choice))));
    front_.push_back(declare(waiting_, state("RUNNING")));
    for (Variable* variable : {piece_, mask_, word_, source_})
      front_.push_back(declare(variable, integer(0)));
    front_.push_back(std::move(rounds));
    return std::move(front_);
  }

private:
  // The pieces that the enclosing constructs go on with.
  struct Targets {
    int on_break = -1;
    int on_continue = -1;
    Block* cases = nullptr;
  };

  int new_piece() { return count_++; }
  void begin(int piece) { pieces_.emplace_back(StmtKind::Case, integer(piece)); }
  Block go_to(int piece) const {
    return list(store(piece_, integer(piece)), Stmt(StmtKind::Continue));
  }

  int piece_at(const Variable* label) {
    const auto [entry, is_new] = labels_.try_emplace(label, count_);
    return is_new ? new_piece() : entry->second;
  }

  void statements(Block block, const Targets& targets) {
    for (Stmt& stmt : block) {
      if (sync_of(stmt) != nullptr) {
        operation(std::move(stmt));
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
  void keep(Stmt declaration) {
    Block front;
    const bool is_new = declared_.insert(declaration.variable).second;
    hoist_declaration(program_, std::move(declaration), is_new ? front_ : front, pieces_);
  }

  // Sends the jumps that leave an unsplit statement to their pieces.
  void redirect(Block& block, const Targets& targets) {
    Block out;
    for (Stmt& stmt : block) {
      if (stmt.is(StmtKind::Return)) {
        append(out, list(store(waiting_, state("EXITED")), Stmt(StmtKind::Continue)));
      } else if (stmt.is(StmtKind::Goto)) {
        append(out, go_to(piece_at(stmt.variable)));
      } else if (stmt.is(StmtKind::Continue) ||
                 (stmt.is(StmtKind::Break) && targets.on_break >= 0)) {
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

  // Pieces after operations are numbered in the order of the source, which `schedule_round` relies
  // on.
  void operation(Stmt stmt) {
    Expr& sync = *sync_of(stmt);
    const bool masked = has_lane_mask(sync);
    if (is_warp_sync(sync)) pieces_.push_back(store(mask_, masked ? sync[0] : integer(0)));
    if (traits_of(sync.intrinsic().which).operands > (masked ? 1 : 0))
      pieces_.push_back(store(word_, sync[masked ? 1 : 0]));
    else if (is_barrier(sync))
      pieces_.push_back(store(word_, integer(0)));
    if (is_shuffle(sync)) pieces_.push_back(store(source_, source_lane(sync)));
    const int next = new_piece();
    append(pieces_, list(store(waiting_, state(wait_for(sync))), store(piece_, integer(next)),
                         Stmt(StmtKind::Break)));
    begin(next);
    if (&sync == &stmt.expr && stmt.is(StmtKind::Evaluate)) return;
    sync = convert(var(word_), sync.type);
    statements(list(std::move(stmt)), {});
  }

  void split(Stmt stmt, const Targets& targets) {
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

  void choice(Stmt stmt, const Targets& targets) {
    const int end = new_piece();
    const std::size_t position = pieces_.size();
    pieces_.emplace_back(StmtKind::Switch, std::move(stmt.expr));
    append(pieces_, go_to(end));
    Block cases;
    statements(std::move(stmt.body), {end, targets.on_continue, &cases});
    pieces_[position].body = std::move(cases);
    begin(end);
  }

  void loop(Stmt stmt, const Targets& targets) {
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
    // Lanes that skipped an operation must not run ahead into the next round.
    if (keeps_step) operation(evaluate(intrinsic(Intrinsic::Converge, void_type())));
    if (stmt.step) pieces_.push_back(evaluate(std::move(stmt.step)));
    if (stmt.is(StmtKind::DoWhile)) append(pieces_, test);
    append(pieces_, go_to(top));
    begin(end);
  }

  Program& program_;
  Variable* waiting_ = program_.add_local("waiting", uint_type());
  Variable* piece_ = program_.add_local("piece", uint_type());
  Variable* mask_ = program_.add_local("lane_mask", uint_type());
  Variable* word_ = program_.add_local("exchanged", uint_type());
  Variable* source_ = program_.add_local("source_lane", uint_type());
  Block front_;
  Block pieces_;
  int count_ = 0;
  std::set<const Variable*> declared_;
  std::map<const Variable*, int> labels_;
};

} // namespace

Function* make_resumable(Program& program, const Function& kernel) {
  Function* result = clone(program, kernel);
  add_progress_notes(*result);
  // This turns off Intel's vectoriser, which makes some state machines loop for ever.
  result->attributes = "__attribute__((vec_type_hint(uint4)))";
  result->body = StateMachine(program).build(std::move(result->body));
  return result;
}

} // namespace cuport::passes
