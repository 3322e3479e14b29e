#include "translator/passes/sync/divergence.h"

#include "translator/ir/place.h"
#include "translator/ir/walk.h"
#include "translator/passes/sync/inline_syncs.h"
#include "translator/passes/sync/uniformity.h"

#include <ranges>

namespace cuport::passes {
namespace {

using namespace ir;

constexpr const char* kInStep = "a lane may use memory that another lane of its warp has just used";

// What some code does, or what a thread has ahead of it.
enum Deed : unsigned {
  kBarrier = 1U << 0,
  kSync = 1U << 1,
  kMemory = 1U << 2,
  // Warp operations that wait for the lanes in their mask. Ahead, only those up to the next
  // barrier.
  kSyncWarp = 1U << 3,
  kVote = 1U << 4,
  kMatch = 1U << 5,
  kShuffle = 1U << 6,
  kMasked = kSyncWarp | kVote | kMatch | kShuffle,
  kConverge = 1U << 7,
};

unsigned deeds_of_node(const Expr& expr) {
  if (is_barrier(expr)) return kBarrier | kSync;
  if (expr.is(Intrinsic::Converge)) return kConverge | kSync;
  if (is_sync(expr)) {
    if (!has_lane_mask(expr) || expr.intrinsic().is_weak) return kSync;
    if (is_shuffle(expr)) return kSync | kShuffle;
    return kSync | (expr.is(Intrinsic::SyncWarp) ? kSyncWarp
                    : expr.is(Intrinsic::Ballot) ? kVote
                                                 : kMatch);
  }
  const bool reaches_memory = (is_place(expr) && access_of(expr).space != Space::Private) ||
                              expr.is(ExprKind::Call) ||
                              (expr.is(ExprKind::Builtin) && touches_memory(expr.effect()));
  return reaches_memory ? kMemory : 0U;
}

template <class Tree> unsigned deeds_of(const Tree& tree) {
  unsigned deeds = 0;
  visit(tree, [&](const Expr& expr) { deeds |= deeds_of_node(expr); });
  return deeds;
}

std::string at(const Stmt& stmt, const std::string& what) {
  Location place = stmt.location;
  visit_statements(stmt, [&](const Stmt& each) {
    if (place.line == 0) place = each.location;
  });
  return place.line == 0 ? what
                         : std::string(place.file) + ":" + std::to_string(place.line) + ": " + what;
}

// Whether every goto stays within one statement that does not synchronise.
bool gotos_are_contained(const Block& block) {
  for (const Stmt& stmt : block) {
    if (has_sync(stmt)) {
      if (!gotos_are_contained(stmt.setup) || !gotos_are_contained(stmt.body) ||
          !gotos_are_contained(stmt.otherwise))
        return false;
      continue;
    }
    std::set<const Variable*> missing;
    visit_statements(stmt, [&](const Stmt& each) {
      if (each.is(StmtKind::Goto)) missing.insert(each.variable);
    });
    visit_statements(stmt, [&](const Stmt& each) {
      if (each.is(StmtKind::Label)) missing.erase(each.variable);
    });
    if (!missing.empty()) return false;
  }
  return true;
}

// Walks backwards, so that it knows at each statement what lies ahead.
class DivergenceFinder {
public:
  DivergenceFinder(const Function& kernel, unsigned run) : varying_(find_varying(kernel, run)) {
    before(kernel.body, {});
  }

  Divergence result;

private:
  struct Position {
    unsigned ahead = 0;
    unsigned after_break = 0;
    unsigned after_continue = 0;
    unsigned skipped_by_break = 0;
    unsigned skipped_by_continue = 0;
    bool in_divergence = false;
  };

  unsigned before(const Block& block, Position position) {
    for (const Stmt& stmt : block | std::views::reverse) {
      position.ahead = before(stmt, position);
      position.skipped_by_continue |= deeds_of(stmt);
    }
    return position.ahead;
  }

  unsigned before(const Stmt& stmt, const Position& position) {
    const bool varies = varying_.contains(&stmt);
    switch (stmt.kind) {
    case StmtKind::Scope: return before(stmt.body, position);
    case StmtKind::If: return deeds_of(stmt.expr) | branch(stmt, position, varies);
    case StmtKind::Switch: return choice(stmt, position, varies);
    case StmtKind::Goto: return ~0U;
    case StmtKind::Return:
      if (varies && ((position.ahead & kSync) != 0 || position.in_divergence))
        note(stmt, "some threads exit before others synchronise");
      return 0;
    case StmtKind::Break:
      if (varies) skip(stmt, position.skipped_by_break, position.after_break, position.after_break);
      return position.after_break;
    case StmtKind::Continue:
      if (varies)
        skip(stmt, position.skipped_by_continue | (position.in_divergence ? kSync : 0U),
             position.after_continue, position.after_continue);
      return position.after_continue;
    default: break;
    }
    if (stmt.is_loop()) return loop(stmt, position, varies);
    const unsigned deeds = deeds_of(stmt);
    return deeds | ((deeds & kBarrier) != 0 ? position.ahead & ~kMasked : position.ahead);
  }

  unsigned branch(const Stmt& stmt, Position position, bool varies) {
    position.in_divergence |= varies && has_sync(stmt);
    const unsigned if_true = before(stmt.body, position);
    const unsigned if_false = before(stmt.otherwise, position);
    if (!varies) return if_true | if_false;
    for (const bool taken : {true, false}) {
      const Block& arm = taken ? stmt.body : stmt.otherwise;
      const unsigned other = deeds_of(taken ? stmt.otherwise : stmt.body);
      const bool exits = !arm.empty() && arm.back().is(StmtKind::Return);
      // The arm without barriers is run first, so its own work comes in time.
      unsigned later = (exits ? 0 : position.ahead) | (deeds_of(arm) & kBarrier);
      if (has_own_jump(arm, StmtKind::Break)) later |= position.after_break;
      if (has_own_jump(arm, StmtKind::Continue)) later |= position.after_continue;
      skip(stmt, other, taken ? if_true : if_false, later);
      const bool may_leave = (other & kBarrier) != 0 || any_stmt(arm, [](const Stmt& each) {
                               return each.is_jump() && !each.is(StmtKind::Goto);
                             });
      result.orders_exits |= may_leave && !stmt.is_convergent && (deeds_of(arm) & kMemory) != 0 &&
                             ((other | position.ahead) & kBarrier) != 0;
    }
    return if_true | if_false;
  }

  unsigned choice(const Stmt& stmt, Position position, bool varies) {
    const unsigned deeds = deeds_of(stmt);
    if ((deeds & kSync) != 0) result.syncs_in_switch = true;
    if (varies) skip(stmt, deeds, position.ahead, position.ahead);
    position.after_break = position.ahead;
    position.skipped_by_break = deeds;
    before(stmt.body, position);
    return deeds | position.ahead |
           (has_own_jump(stmt.body, StmtKind::Continue) ? position.after_continue : 0);
  }

  unsigned loop(const Stmt& stmt, Position position, bool varies) {
    const unsigned after = position.ahead;
    const unsigned deeds = deeds_of(stmt.body);
    const unsigned head = after | deeds_of(stmt.expr) | deeds_of(stmt.step);
    Position inside{.ahead = head,
                    .after_break = after,
                    .after_continue = head,
                    .skipped_by_break = deeds,
                    .in_divergence = position.in_divergence && (deeds & kSync) != 0};
    if (varies) skip(stmt, deeds, after, after);
    // A return in a loop without operations still passes by those of an enclosing branch.
    if (position.in_divergence) inside.ahead |= kSync;
    inside.ahead = inside.after_continue =
        inside.ahead | ((deeds & kSync) != 0 ? before(stmt.body, inside) : deeds);
    position.ahead = inside.ahead | before(stmt.body, inside);
    return before(stmt.setup, position);
  }

  // Some threads skip `skipped`. They have `ahead` before them, and of that, `late` would be put
  // off until the others are through.
  void skip(const Stmt& stmt, unsigned skipped, unsigned ahead, unsigned late) {
    if ((skipped & kSync) == 0) return;
    note(stmt, (skipped & kBarrier) != 0 ? "only some threads reach a barrier"
               : (skipped & (kConverge | kMasked)) == kConverge
                   ? kInStep
                   : "only some threads reach a warp operation");
    if (stmt.is_convergent) return;
    const bool goes_on = (skipped & kBarrier) != 0 && late != 0;
    result.parts_at_barriers |= goes_on;
    if (goes_on)
      result.obstacle = at(stmt, "threads that skip a barrier here go on to other work");
    else if ((skipped & ahead & kMasked) != 0)
      result.obstacle = at(stmt, "lanes that part here may meet at different warp operations");
  }

  void note(const Stmt& stmt, const std::string& what) {
    result.statements.insert(&stmt);
    result.reason = at(stmt, what);
  }

  std::set<const Stmt*> varying_;
};

} // namespace

Divergence find_divergence(const Function& kernel, unsigned run) {
  Divergence result = DivergenceFinder(kernel, run).result;
  const bool contained = gotos_are_contained(kernel.body);
  visit_statements(kernel.body, [&](const Stmt& stmt) {
    const Expr* sync = sync_of(stmt);
    if (sync != nullptr && sync->is(Intrinsic::Yield))
      result.obstacle = at(stmt, "a thread waits in a loop for another");
    else if (sync != nullptr && is_warp_sync(*sync) && result.reason.empty())
      result.reason =
          at(stmt, sync->is(Intrinsic::Converge) ? kInStep : "lanes of a warp work together");
    else if (stmt.is(StmtKind::Goto) && !contained)
      result.obstacle = at(stmt, "a goto may pass by a barrier or a warp operation");
    else if (stmt.is(StmtKind::Switch) && has_sync(stmt) && !result.statements.empty())
      result.obstacle = at(stmt, "threads that may part synchronise in a switch");
  });
  if (result.reason.empty()) result.reason = result.obstacle;
  return result;
}

} // namespace cuport::passes
