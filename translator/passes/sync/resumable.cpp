#include "translator/passes/sync/resumable.h"

#include "translator/ir/build.h"
#include "translator/ir/walk.h"
#include "translator/passes/pieces/pieces.h"
#include "translator/passes/sync/inline_syncs.h"
#include "translator/passes/sync/intrinsics.h"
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

class StateMachine final : Pieces {
public:
  explicit StateMachine(Program& program) : Pieces(program) {}

  Block build(Block body) {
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
    keep_flags_in_memory();
    front_.push_back(declare(waiting_, state("RUNNING")));
    for (Variable* variable : {piece_, mask_, word_, source_})
      front_.push_back(declare(variable, integer(0)));
    front_.push_back(std::move(rounds));
    return std::move(front_);
  }

private:
  bool is_stop(const Expr& expr) const override { return is_sync(expr); }

  // AMD's compiler gives each bool a scalar register, and here all of them live at once. When it
  // spills those registers, it overwrites other variables in the lanes that are switched off.
  void keep_flags_in_memory() {
    for (const Stmt& declaration : front_) {
      Variable& variable = *declaration.variable;
      if (variable.storage == Storage::Automatic && variable.type->is(TypeKind::Bool) &&
          !variable.is_addressed)
        variable.is_volatile = true;
    }
  }

  Block leave(Stmt /*stmt*/) override {
    return list(store(waiting_, state("EXITED")), Stmt(StmtKind::Continue));
  }

  // Lanes that skipped an operation must not run ahead into the next round.
  void end_round(bool has_weak_sync) override {
    if (has_weak_sync) stop(evaluate(intrinsic(Intrinsic::Converge, void_type())));
  }

  // Pieces after operations are numbered in the order of the source, which `schedule_round` relies
  // on.
  void stop(Stmt stmt) override {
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

  Variable* waiting_ = program_.add_local("waiting", uint_type());
  Variable* mask_ = program_.add_local("lane_mask", uint_type());
  Variable* word_ = program_.add_local("exchanged", uint_type());
  Variable* source_ = program_.add_local("source_lane", uint_type());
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
