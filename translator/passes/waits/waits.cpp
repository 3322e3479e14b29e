#include "translator/passes/waits/waits.h"

#include "translator/ir/build.h"
#include "translator/ir/compare.h"
#include "translator/ir/effects.h"
#include "translator/ir/place.h"
#include "translator/ir/walk.h"

#include <algorithm>
#include <optional>

namespace cuport::passes {
namespace {

using namespace ir;

// Whose stores a loop is suspected of waiting for.
enum class Reach : std::uint8_t { AnyMemory, GlobalMemory, SharedMemory };

bool is_atomic(const Expr& expr) {
  return expr.is(ExprKind::Builtin) && expr.effect() == Effect::Atomic;
}
bool is_swap(const Expr& expr) { return expr.is(BuiltinId::CompareExchange); }
bool draws_work(const Expr& expr) {
  return expr.has(BuiltinTraits::kAdds) && !is_zero(expr[1]) &&
         (expr[1].value || any_expr(expr[1], [](const Expr& part) {
            return part.is(Intrinsic::BlockSize) || part.is(Intrinsic::GridSize);
          }));
}
bool orders_memory(const Expr& expr) {
  return is_sync(expr) || (expr.is(ExprKind::Builtin) && orders_accesses(expr.effect()));
}

// Each whole load in an expression: a place that is read, or an atomic.
void visit_reads(const Expr& expr, const std::function<void(const Expr&)>& look,
                 bool is_loaded = true) {
  if ((is_loaded && is_place(expr)) || is_atomic(expr)) look(expr);
  for (std::size_t i = 0; i < expr.operands.size(); ++i)
    visit_reads(expr[i], look,
                !uses_as_place(expr, i) || (is_store(expr) && expr.op() != Op::None));
}

void visit_reads(const Stmt& tree, const std::function<void(const Expr&)>& look) {
  visit_statements(tree, [&](const Stmt& stmt) {
    visit_reads(stmt.expr, look);
    visit_reads(stmt.step, look);
  });
}

// Values flow through variables, and through one stand-in for all that pointers reach in a space.
using Holder = std::pair<const Variable*, Space>;

Holder holder_of(const Expr& place) {
  const Variable* root = root_variable(place);
  const bool is_unaliased =
      root != nullptr && (root->storage == Storage::Automatic
                              ? !root->is_changed_through_pointer && !root->is_addressed
                              : !root->is_addressed);
  return {is_unaliased ? root : nullptr, access_of(place).space};
}

// The reads and calls of a loop on which it depends whether the loop goes on.
class ExitSlice {
public:
  explicit ExitSlice(const Stmt& loop) {
    std::vector<const Expr*> conditions;
    note_definitions(loop.expr, conditions);
    note_definitions(loop.step, conditions);
    decide(loop.expr);
    scan(loop.body, conditions, false);
    while (!wanted_.empty()) {
      const Holder holder = wanted_.back();
      wanted_.pop_back();
      for (const Expr* source : definitions_[holder]) decide(*source);
    }
  }

  bool is_changed(const Holder& holder) const { return changed_.contains(holder); }

  // From its own earlier value.
  bool is_updated(const Holder& holder) const { return updated_.contains(holder); }

  std::set<const Expr*> reads;
  std::set<const Expr*> calls;

private:
  void define(const Holder& holder, const Expr& value, const std::vector<const Expr*>& conditions) {
    changed_.insert(holder);
    std::vector<const Expr*>& sources = definitions_[holder];
    sources.push_back(&value);
    sources.insert(sources.end(), conditions.begin(), conditions.end());
  }

  void note_definitions(const Expr& whole, const std::vector<const Expr*>& conditions) {
    visit(whole, [&](const Expr& expr) {
      if (is_store(expr)) {
        const Holder holder = holder_of(expr[0]);
        define(holder, whole, conditions);
        if (expr.op() != Op::None || any_expr(expr[1], [&](const Expr& part) {
              return is_place(part) && holder_of(part) == holder;
            }))
          updated_.insert(holder);
      }
      if (!expr.is(ExprKind::Call) || !effects_.writes_by_itself(expr)) return;
      updated_.emplace(nullptr, Space::Private);
      for (const Space space : {Space::Private, Space::Local, Space::Global})
        define({nullptr, space}, whole, conditions);
      for (const Function* function : call_tree(expr.function()))
        for (const Variable* variable : assigned_variables(function->body))
          if (variable->storage != Storage::Automatic)
            define({variable, space_of(variable->storage)}, whole, conditions);
    });
  }

  void scan(const Block& block, std::vector<const Expr*>& conditions, bool is_nested) {
    for (const Stmt& stmt : block) {
      if (stmt.is(StmtKind::Declare) && stmt.expr)
        define(holder_of(var(stmt.variable)), stmt.expr, conditions);
      // A jump within an inner loop decides what that loop leaves in its variables.
      const bool jumps = stmt.is_jump() || stmt.expr.is(Intrinsic::Exit);
      if (jumps && is_nested && (stmt.is(StmtKind::Break) || stmt.is(StmtKind::Continue)))
        inner_exits_.insert(inner_exits_.end(), conditions.begin(), conditions.end());
      else if (jumps)
        for (const Expr* condition : conditions) decide(*condition);
      scan(stmt.setup, conditions, is_nested);
      note_definitions(stmt.expr, conditions);
      conditions.push_back(&stmt.expr);
      note_definitions(stmt.step, conditions);
      const std::size_t first_exit = inner_exits_.size();
      scan(stmt.body, conditions, is_nested || stmt.is_loop());
      scan(stmt.otherwise, conditions, is_nested);
      conditions.pop_back();
      if (!stmt.is_loop()) continue;
      const std::vector<const Expr*> exits(inner_exits_.begin() + std::ptrdiff_t(first_exit),
                                           inner_exits_.end());
      inner_exits_.resize(first_exit);
      visit(stmt, [&](const Expr& expr) {
        if (is_store(expr) && !exits.empty()) define(holder_of(expr[0]), expr, exits);
      });
    }
  }

  void decide(const Expr& whole) {
    if (!decided_.insert(&whole).second) return;
    const auto want = [&](const Holder& holder) {
      if (seen_.insert(holder).second) wanted_.push_back(holder);
    };
    visit_reads(whole, [&](const Expr& read) {
      reads.insert(&read);
      if (is_place(read)) want(holder_of(read));
    });
    visit(whole, [&](const Expr& expr) {
      if (!expr.is(ExprKind::Call)) return;
      calls.insert(&expr);
      for (const Expr& operand : expr.operands)
        if (holds_pointers(operand.type)) want({nullptr, Space::Private});
    });
  }

  EffectAnalysis effects_;
  std::map<Holder, std::vector<const Expr*>> definitions_;
  std::vector<const Expr*> inner_exits_;
  std::set<Holder> changed_;
  std::set<Holder> updated_;
  std::set<Holder> seen_;
  std::vector<Holder> wanted_;
  std::set<const Expr*> decided_;
};

const Expr& without_casts(const Expr& expr) {
  return expr.is(ExprKind::Cast) || expr.is(BuiltinId::BitCast) ? without_casts(expr[0]) : expr;
}

// Whether a loop is left as soon as its compare-and-swap succeeds, and tries it in every round with
// the very value that it last read.
class RetryTest {
public:
  explicit RetryTest(const Stmt& loop) : loop_(loop) {}

  bool passes() {
    if (has_own_jump(loop_.body, StmtKind::Continue) || has_statement(loop_, StmtKind::Goto))
      return false;
    find_swap(loop_.expr);
    for (const Stmt& stmt : loop_.body)
      if (!stmt.is_loop()) find_swap(stmt.expr);
    if (swap_ == nullptr || !is_fresh((*swap_)[1])) return false;
    return stays_only_on(Op::NotEqual, Op::And, loop_.expr) ||
           std::ranges::any_of(loop_.body, [&](const Stmt& stmt) {
             return stmt.is(StmtKind::If) && !stmt.body.empty() && stmt.body.back().is_jump() &&
                    !stmt.body.back().is(StmtKind::Goto) &&
                    stays_only_on(Op::Equal, Op::Or, stmt.expr);
           });
  }

private:
  // Not behind a condition, unless failing that also ends the loop.
  void find_swap(const Expr& expr) {
    if (is_swap(expr)) swap_ = &expr;
    if (expr.is(ExprKind::Conditional) || (is_logical(expr.op()) && expr.op() != Op::And) ||
        (expr.op() == Op::And && &expr != &loop_.expr))
      return;
    for (const Expr& operand : expr.operands) find_swap(operand);
  }

  bool stays_only_on(Op comparison, Op connective, const Expr& test) {
    if (!test.is(ExprKind::Binary) && !test.is(ExprKind::Unary)) return false;
    if (test.op() == Op::Not)
      return stays_only_on(comparison == Op::Equal ? Op::NotEqual : Op::Equal,
                           connective == Op::And ? Op::Or : Op::And, test[0]);
    if (test.op() == connective)
      return stays_only_on(comparison, connective, test[0]) ||
             stays_only_on(comparison, connective, test[1]);
    return test.op() == comparison && is_fresh(test[0]) && is_fresh(test[1]);
  }

  // A copy of what the loop has read from the place that it swaps.
  bool is_fresh(const Expr& value) {
    const Expr& expr = without_casts(value);
    if (&expr == swap_) return true;
    if (expr.is(ExprKind::Assign) && expr.op() == Op::None) return is_fresh(expr[1]);
    if (!is_place(expr)) return false;
    if (access_of(expr).space != Space::Private) return !root_variable(expr) || names_swapped(expr);
    if (!expr.is(ExprKind::Var) || expr.variable()->is_changed_through_pointer) return false;
    if (const auto [known, is_new] = fresh_.try_emplace(expr.variable(), true); !is_new)
      return known->second;
    std::vector<const Expr*> sources;
    visit_statements(loop_.body, [&](const Stmt& stmt) {
      if (stmt.variable == expr.variable()) sources.push_back(&stmt.expr);
    });
    visit(loop_, [&](const Expr& each) {
      if (is_store(each) && each[0].variable() == expr.variable()) sources.push_back(&each);
    });
    const bool all_fresh = !sources.empty() && std::ranges::all_of(sources, [&](const Expr* each) {
      return is_fresh(*each);
    });
    return fresh_[expr.variable()] = all_fresh;
  }

  bool names_swapped(const Expr& place) const {
    return any_expr((*swap_)[0],
                    [&](const Expr& part) { return part.variable() == root_variable(place); });
  }

  const Stmt& loop_;
  const Expr* swap_ = nullptr;
  std::map<const Variable*, bool> fresh_;
};

class WaitFinder {
public:
  WaitFinder(Function* kernel, Reach reach) : reach_(reach) {
    for (const Function* function : call_tree(kernel)) {
      // No thread waits for the atomics by which printf and assert claim room in the log.
      if (function->is_library && any_expr(function->body, is_log)) continue;
      for (const Stmt& stmt : function->body) {
        visit_reads(stmt, [&](const Expr& read) {
          if (is_shared(read)) (is_poll(read) ? polling_ : loading_).insert(function);
        });
      }
      visit(function->body, [&](const Expr& expr) {
        if (orders_memory(expr)) ordering_.insert(function);
        for (std::set<const Function*>* kind : {&polling_, &loading_, &ordering_})
          if (kind->contains(expr.function())) kind->insert(function);
      });
    }
  }

  bool polls(const Function* function) const { return polling_.contains(function); }

  bool may_wait(const Stmt& loop) const {
    if (loop.never_waits) return false;
    const bool is_ordered = any_expr(loop, [&](const Expr& expr) {
      return orders_memory(expr) || ordering_.contains(expr.function());
    });
    const ExitSlice slice(loop);
    const bool is_counted = has_counter(loop, slice);
    // Compilers load plain memory once for all rounds, unless something in the loop prevents it.
    const bool rereads_plain = !is_counted && (is_ordered || !has_own_state(slice));
    for (const Expr* call : slice.calls) {
      const bool moves = changes(slice, *call);
      if (polls(call->function()) ? !is_counted || !moves
                                  : rereads_plain && !moves && loading_.contains(call->function()))
        return true;
    }
    const auto suspect = [&](const Expr* read) {
      if (!is_shared(*read)) return false;
      const bool moves = changes(slice, is_atomic(*read) ? (*read)[0] : *read);
      if (!is_poll(*read)) return rereads_plain && !moves && !stores_to(loop, *read);
      return (!is_counted || !moves) && (!draws_work(*read) || gives_back(loop, *read));
    };
    return std::ranges::any_of(slice.reads, suspect) && !RetryTest(loop).passes();
  }

private:
  bool is_shared(const Expr& read) const {
    const Space space = is_atomic(read) ? read[0].type->access.space : access_of(read).space;
    return (space == Space::Global && reach_ != Reach::SharedMemory) ||
           (space == Space::Local && reach_ != Reach::GlobalMemory);
  }

  static bool is_poll(const Expr& read) { return is_atomic(read) || access_of(read).is_volatile; }

  // Whether an address, or a call's arguments, may differ from round to round.
  static bool changes(const ExitSlice& slice, const Expr& expr) {
    return any_expr(expr, [&](const Expr& part) {
      return part.is(ExprKind::Var) && part.variable()->storage == Storage::Automatic &&
             slice.is_changed(holder_of(part));
    });
  }

  // A variable steps in every round, and the loop's test compares it with a bound.
  static bool has_counter(const Stmt& loop, const ExitSlice& slice) {
    const auto steps = [&](const Expr& step, const Expr& side) {
      return any_expr(step, [&](const Expr& expr) {
        return is_store(expr) && expr.op() != Op::None && expr[0].is(ExprKind::Var) &&
               any_expr(side,
                        [&](const Expr& part) { return part.variable() == expr[0].variable(); });
      });
    };
    const std::function<bool(const Expr&)> bounds = [&](const Expr& test) {
      if (test.op() == Op::And) return bounds(test[0]) || bounds(test[1]);
      if (!is_comparison(test.op()) || test.op() == Op::Equal) return false;
      const bool is_left = steps(loop.step, test[0]);
      const Expr& bound = test[is_left ? 1 : 0];
      return (is_left || steps(loop.step, test[1])) && !changes(slice, bound) &&
             !any_expr(bound, [](const Expr& part) {
               return part.is(ExprKind::Call) ||
                      ((is_atomic(part) || is_place(part)) && is_poll(part));
             });
    };
    return bounds(loop.expr);
  }

  // Whether the loop's end depends on a variable that is worked out from its own earlier value.
  static bool has_own_state(const ExitSlice& slice) {
    return std::ranges::any_of(slice.reads, [&](const Expr* read) {
      return is_place(*read) && access_of(*read).space == Space::Private &&
             slice.is_updated(holder_of(*read));
    });
  }

  static bool stores_to(const Stmt& loop, const Expr& place) {
    return any_expr(loop, [&](const Expr& expr) { return is_store(expr) && same(expr[0], place); });
  }

  // As a semaphore does that was not to be had.
  bool gives_back(const Stmt& loop, const Expr& draw) const {
    return any_expr(loop, [&](const Expr& expr) {
      return (is_atomic(expr) && same(expr[0], draw[0]) && !same(expr, draw)) ||
             (expr.is(ExprKind::Call) && polls(expr.function()));
    });
  }

  Reach reach_;
  std::set<const Function*> polling_;  // They read volatile memory, or use atomics.
  std::set<const Function*> loading_;  // They read plain memory that other threads can reach.
  std::set<const Function*> ordering_; // They have fences, atomics or barriers.
};

bool passes_barrier(const Stmt& loop) {
  const auto is_certain = [](const Expr& expr) {
    return any_expr(expr, is_barrier) && !any_expr(expr, [](const Expr& part) {
             return is_logical(part.op()) || part.is(ExprKind::Conditional);
           });
  };
  return is_certain(loop.expr) ||
         (!has_own_jump(loop.body, StmtKind::Continue) && !has_statement(loop, StmtKind::Goto) &&
          std::ranges::any_of(loop.body, [&](const Stmt& stmt) { return is_certain(stmt.expr); }));
}

// Calls `found` with each loop that may wait, and each goto that may close such a loop.
void find_waits(Function* kernel, Reach reach, const std::function<void(Stmt, Block&)>& found) {
  const WaitFinder general(kernel, reach);
  std::optional<WaitFinder> within_block;
  for (Function* function : call_tree(kernel)) {
    // Giving way to the threads of this block does not help a wait for another.
    const bool narrows = reach == Reach::AnyMemory && function->is_convergent;
    if (narrows && !within_block) within_block.emplace(kernel, Reach::SharedMemory);
    const WaitFinder& finder = narrows ? *within_block : general;
    std::set<const Variable*> passed;
    rewrite_statements(function->body, [&](Stmt stmt, Block& out) {
      if (stmt.is(StmtKind::Label)) passed.insert(stmt.variable);
      const bool leads_back = stmt.is(StmtKind::Goto) && passed.contains(stmt.variable);
      if (stmt.is_loop() ? finder.may_wait(stmt) : leads_back && finder.polls(function))
        found(std::move(stmt), out);
      else
        out.push_back(std::move(stmt));
    });
  }
}

} // namespace

void yield_in_waiting_loops(Function* kernel) {
  find_waits(kernel, Reach::AnyMemory, [](Stmt stmt, Block& out) {
    Stmt yield = evaluate(intrinsic(Intrinsic::Yield, void_type()));
    yield.location = stmt.location;
    if (!stmt.is_loop())
      out.push_back(std::move(yield));
    else if (!passes_barrier(stmt) &&
             (stmt.body.empty() || !stmt.body[0].expr.is(Intrinsic::Yield)))
      stmt.body.insert(stmt.body.begin(), std::move(yield));
    out.push_back(std::move(stmt));
  });
}

unsigned find_global_wait(Function* kernel) {
  unsigned line = 0;
  find_waits(kernel, Reach::GlobalMemory, [&](Stmt stmt, Block& out) {
    // Code from a library has no line.
    if (line <= 1) line = std::max(stmt.location.line, 1U);
    out.push_back(std::move(stmt));
  });
  return line;
}

} // namespace cuport::passes
