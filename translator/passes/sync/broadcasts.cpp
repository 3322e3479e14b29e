#include "translator/passes/sync/broadcasts.h"

#include "translator/ir/build.h"
#include "translator/ir/compare.h"
#include "translator/ir/place.h"
#include "translator/ir/walk.h"

#include <set>

namespace cuport::passes {
namespace {

using namespace ir;

bool is_local(const Expr& expr) { return is_place(expr) && access_of(expr).space == Space::Local; }

// The innermost part of a place that is reached at constant offsets alone, or null.
Expr* fixed_base(Expr& place) {
  if (place.is(ExprKind::Member)) return fixed_base(place[0]);
  if (place.is(ExprKind::Var)) return &place;
  if (place.is(ExprKind::Index) && !place[1].value) return nullptr;
  if (!place.is(ExprKind::Index) && !place.is(ExprKind::Deref)) return nullptr;
  if (place[0].is(ExprKind::Decay)) return fixed_base(place[0][0]) ? &place : nullptr;
  return place[0].is(ExprKind::Var) && !is_local(place[0]) ? &place : nullptr;
}

// The loads since the last barrier, on some path.
struct Loads {
  std::set<Expr*> fresh, overwritten;

  void add(const Loads& other) {
    fresh.insert(other.fresh.begin(), other.fresh.end());
    overwritten.insert(other.overwritten.begin(), other.overwritten.end());
  }
};

// Follows the kernel through its calls. Jumps are taken to fall through.
class Search {
public:
  explicit Search(Function* kernel)
      : relevant_(functions_reaching(
            kernel, [](const Expr& expr) { return is_sync(expr) || is_local(expr); })) {
    follow(kernel->body);
  }

  const std::set<Expr*>& endangered() const { return endangered_; }

private:
  void follow(Block& block) {
    for (Stmt& stmt : block) {
      if (steps_left_ == 0) return;
      --steps_left_;
      follow(stmt.setup);
      follow(stmt.expr, stmt.is(StmtKind::Declare) || stmt.is(StmtKind::Return));
      if (stmt.body.empty() && stmt.otherwise.empty() && !stmt.step) continue;
      Loads other_way = loads_;
      const int rounds = stmt.is_loop() && has_meetings(stmt) ? 2 : 1;
      for (int round = 0; round < rounds; ++round) {
        follow(stmt.body);
        follow(stmt.step, false);
      }
      if (stmt.is(StmtKind::Scope)) continue;
      std::swap(loads_, other_way);
      follow(stmt.otherwise);
      loads_.add(other_way);
    }
  }

  bool has_meetings(const Stmt& loop) const {
    return any_expr(loop, [&](const Expr& expr) {
      return is_sync(expr) || relevant_.contains(expr.function());
    });
  }

  // `is_kept` says that the value ends up in a variable of the thread's own.
  void follow(Expr& expr, bool is_kept) {
    if (expr.is(ExprKind::Sequence)) follow(expr.as<Block>());
    if (is_store(expr)) is_kept = access_of(expr[0]).space == Space::Private;
    for (std::size_t i = 0; i < expr.operands.size(); ++i) {
      follow(expr[i], is_kept);
      if (uses_as_place(expr, i)) loads_.fresh.erase(&expr[i]);
    }
    if (is_kept && is_local(expr) && fixed_base(expr)) loads_.fresh.insert(&expr);
    if (is_store(expr) && is_local(expr[0])) overwrite(root_variable(expr[0]));
    if (expr.is(ExprKind::Call) && relevant_.contains(expr.function()))
      follow(expr.function()->body);
    if (!is_sync(expr)) return;
    endangered_.insert(loads_.overwritten.begin(), loads_.overwritten.end());
    if (expr.is(Intrinsic::Barrier) || expr.is(Intrinsic::BarrierCount)) loads_ = {};
  }

  // Null stands for whatever a pointer can reach.
  void overwrite(const Variable* variable) {
    for (Expr* load : loads_.fresh) {
      const Variable* source = root_variable(*load);
      const bool is_reachable = !source || source->is_addressed || !load->is(ExprKind::Var);
      if (variable && source ? source == variable : is_reachable) loads_.overwritten.insert(load);
    }
  }

  std::set<const Function*> relevant_;
  Loads loads_;
  std::set<Expr*> endangered_;
  unsigned steps_left_ = 200'000; // Nested calls and loops could take exponential time.
};

void offset(Expr& base) {
  Expr zero = builtin("own_zero", int_type(), {}, Effect::Varying);
  if (base.is(ExprKind::Index)) {
    base[1] = is_zero(base[1]) ? zero : binary(Op::Add, std::move(base[1]), zero);
  } else if (base.is(ExprKind::Deref)) {
    base = index(std::move(base[0]), zero);
  } else {
    // Other forms share the variable, and must not take this for an address that the source takes.
    Variable* variable = base.variable();
    const bool was_addressed = variable->is_addressed;
    base = index(address_of(var(variable)), zero);
    variable->is_addressed = was_addressed;
  }
}

} // namespace

void protect_broadcasts(Function* kernel) {
  const Search search(kernel);
  for (Expr* load : search.endangered()) offset(*fixed_base(*load));
}

} // namespace cuport::passes
