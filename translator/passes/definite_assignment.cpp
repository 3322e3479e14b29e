#include "translator/passes/definite_assignment.h"

#include "translator/ir/place.h"
#include "translator/ir/walk.h"
#include "translator/passes/ranges.h"

#include <algorithm>
#include <utility>

namespace cuport::passes {
namespace {

using namespace ir;

// One step from an object to a part of it.
struct Selector {
  enum class Kind : std::uint8_t { Fixed, Counter, Every, Unknown };

  Kind kind = Kind::Fixed;
  std::uint64_t number = 0; // A field, or an element.
  const Variable* counter = nullptr;

  auto operator<=>(const Selector&) const = default;
};
using Selectors = std::vector<Selector>;
using SetParts = std::map<const Variable*, std::set<Selectors>>;

// What is surely set at one point of the function. Empty where no thread can get.
using Assigned = std::optional<SetParts>;

bool includes(const Selectors& outer, const Selectors& inner) {
  return outer.size() <= inner.size() &&
         std::equal(outer.begin(), outer.end(), inner.begin(), [](const auto& a, const auto& b) {
           return a == b || a.kind == Selector::Kind::Every;
         });
}

// What holds on both ways to a point.
Assigned on_both(Assigned left, Assigned right) {
  if (!left || !right) return left ? std::move(left) : std::move(right);
  SetParts both;
  const auto keep = [&](const SetParts& own, const SetParts& other) {
    for (const auto& [variable, parts] : own) {
      const auto found = other.find(variable);
      if (found == other.end()) continue;
      for (const Selectors& part : parts)
        if (found->second.contains(part) ||
            std::ranges::any_of(found->second,
                                [&](const auto& each) { return includes(each, part); }))
          both[variable].insert(part);
    }
  };
  keep(*left, *right);
  keep(*right, *left);
  return both;
}

bool may_be_entered(const Stmt& stmt) {
  return has_statement(stmt.body, StmtKind::Label) || holds_outer_case(stmt);
}

class AssignmentTracker {
public:
  AssignmentTracker(const Function& function, const std::set<const Record*>& padded)
      : ranges_(function), padded_(padded) {}

  UnsetReads run(const Block& body) {
    statements(body);
    return {std::move(unset_), now_.has_value()};
  }

private:
  void statements(const Block& block) {
    for (const Stmt& stmt : block) statement(stmt);
    for (const Stmt& stmt : block)
      if (now_ && stmt.is(StmtKind::Declare)) now_->erase(stmt.variable);
  }

  void statement(const Stmt& stmt) {
    if (stmt.is_loop()) return loop(stmt);
    if (stmt.is(StmtKind::Declare)) return declaration(stmt);
    evaluate(stmt.expr);
    switch (stmt.kind) {
    case StmtKind::Scope: statements(stmt.body); break;
    case StmtKind::If: branch(stmt); break;
    case StmtKind::Switch: choice(stmt); break;
    case StmtKind::Case:
      has_default_ |= !stmt.expr;
      now_ = on_both(std::move(now_), at_switch_);
      break;
    case StmtKind::Label: now_ = SetParts(); break;
    case StmtKind::Break: at_break_ = on_both(std::move(at_break_), std::exchange(now_, {})); break;
    case StmtKind::Continue:
      at_continue_ = on_both(std::move(at_continue_), std::exchange(now_, {}));
      break;
    case StmtKind::Goto:
    case StmtKind::Return: now_.reset(); break;
    default: break;
    }
  }

  void declaration(const Stmt& stmt) {
    const Variable* variable = stmt.variable;
    const bool is_private = space_of(variable->storage) == Space::Private;
    // `int x = x;` sets nothing.
    const bool reads_itself =
        any_expr(stmt.expr, [&](const Expr& part) { return part.variable() == variable; });
    if (is_private && !variable->is_volatile && !variable->type->is(TypeKind::Opaque) &&
        (!stmt.expr || reads_itself))
      tracked_.insert(variable);
    if (now_) now_->erase(variable);
    evaluate(stmt.expr);
    if (now_ && reads_itself) (*now_)[variable].emplace();
  }

  void branch(const Stmt& stmt) {
    Assigned other = now_;
    statements(stmt.body);
    std::swap(other, now_);
    statements(stmt.otherwise);
    now_ = on_both(std::move(now_), std::move(other));
  }

  void choice(const Stmt& stmt) {
    Assigned outer_switch = std::exchange(at_switch_, std::exchange(now_, {}));
    Assigned outer_break = std::exchange(at_break_, {});
    const bool outer_default = std::exchange(has_default_, false);
    statements(stmt.body);
    now_ = on_both(std::move(now_), std::exchange(at_break_, std::move(outer_break)));
    Assigned skipped = std::exchange(at_switch_, std::move(outer_switch));
    if (!std::exchange(has_default_, outer_default))
      now_ = on_both(std::move(now_), std::move(skipped));
  }

  // Later rounds know at least what the first does, unless a jump leads into the loop.
  void loop(const Stmt& stmt) {
    for (const Stmt& each : stmt.setup) statement(each);
    const bool is_entered = may_be_entered(stmt);
    if (is_entered) now_ = SetParts();
    const bool tests_last = stmt.is(StmtKind::DoWhile);
    if (!tests_last) evaluate(stmt.expr);
    Assigned after = now_;
    Assigned outer_break = std::exchange(at_break_, {});
    Assigned outer_continue = std::exchange(at_continue_, {});
    const std::uint64_t rounds = is_entered ? 0 : count_rounds(stmt);
    const Variable* counter = rounds != 0 ? stmt.setup[0].variable : nullptr;
    if (counter != nullptr) counters_[counter] = rounds;

    statements(stmt.body);
    now_ = on_both(std::move(now_), std::exchange(at_continue_, std::move(outer_continue)));
    evaluate(tests_last ? stmt.expr : stmt.step);
    if (tests_last || counter != nullptr) after = std::move(now_);
    if (!stmt.expr || stmt.expr.value.value_or(0) != 0) after.reset();
    Assigned broken = std::exchange(at_break_, std::move(outer_break));
    if (counter != nullptr) {
      end_count(counter, after, true);
      end_count(counter, broken, false);
      counters_.erase(counter);
    }
    now_ = on_both(std::move(after), std::move(broken));
  }

  // N for `for (int i = 0; i < N; ++i)`, and 0 for any other loop.
  std::uint64_t count_rounds(const Stmt& loop) const {
    if (loop.setup.size() != 1 || !loop.setup[0].is(StmtKind::Declare) ||
        loop.setup[0].expr.value != 0 || loop.expr.op() != Op::Less)
      return 0;
    const Variable* counter = loop.setup[0].variable;
    const Expr& step = loop.step;
    const bool adds_one = step.op() == Op::PreIncrement || step.op() == Op::PostIncrement ||
                          (step.is(ExprKind::Assign) && step.op() == Op::Add && step[1].value == 1);
    const Expr& tested = loop.expr[0].is(ExprKind::Cast) ? loop.expr[0][0] : loop.expr[0];
    if (!adds_one || step[0].variable() != counter || tested.variable() != counter ||
        counter->is_addressed || assigned_variables(loop.body).contains(counter))
      return 0;
    const double end = ranges_.of(loop.expr[1]).low;
    return end >= 1 ? static_cast<std::uint64_t>(end) : 0;
  }

  // What every round set at its own index is now set at all of them, if the count came to its end.
  static void end_count(const Variable* counter, Assigned& assigned, bool is_complete) {
    if (!assigned) return;
    for (auto& [variable, parts] : *assigned) {
      for (Selectors part : std::exchange(parts, {})) {
        const auto uses = std::ranges::count(part, counter, &Selector::counter);
        if (uses > (is_complete ? 1 : 0)) continue;
        if (uses == 1)
          *std::ranges::find(part, counter, &Selector::counter) = {Selector::Kind::Every};
        parts.insert(std::move(part));
      }
    }
  }

  void evaluate(const Expr& expr) {
    const bool takes_address = expr.is(ExprKind::AddressOf) || expr.is(ExprKind::Decay);
    if (is_place(expr) || takes_address) {
      const Expr& place = takes_address ? expr[0] : expr;
      const Selectors path = locate(place);
      // A pointer to a part can be moved to the others.
      const Variable* root = root_variable(place);
      if (root != nullptr)
        read(root, takes_address ? Selectors() : path, takes_address ? root->type : place.type);
    } else if (expr.is(ExprKind::Assign) && expr.op() == Op::None) {
      evaluate(expr[1]);
      const Selectors path = locate(expr[0]);
      const Variable* root = root_variable(expr[0]);
      if (now_ && tracked_.contains(root) &&
          std::ranges::count(path, Selector::Kind::Unknown, &Selector::kind) == 0)
        (*now_)[root].insert(path);
    } else if (expr.is(ExprKind::Conditional) || is_logical(expr.op())) {
      evaluate(expr[0]);
      for (std::size_t i = 1; i < expr.operands.size(); ++i) {
        Assigned before = now_;
        evaluate(expr[i]);
        now_ = std::move(before);
      }
    } else {
      for (const Expr& operand : expr.operands) evaluate(operand);
    }
  }

  // Evaluates what leads to a place, and returns the way from its variable if it has one.
  Selectors locate(const Expr& place) {
    Selectors path;
    if (place.is(ExprKind::Member)) {
      path = locate(place[0]);
      path.push_back({.number = place.field()});
    } else if (place.is(ExprKind::Index) && place[0].is(ExprKind::Decay)) {
      path = locate(place[0][0]);
      evaluate(place[1]);
      path.push_back(element(place[1], place[0][0].type->count));
    } else if (is_place(place)) {
      for (const Expr& operand : place.operands) evaluate(operand);
    } else {
      evaluate(place);
    }
    return path;
  }

  Selector element(const Expr& position, std::uint64_t count) const {
    if (position.value) return {.number = static_cast<std::uint64_t>(*position.value)};
    const auto found = counters_.find(position.variable());
    if (found == counters_.end() || found->second < count) return {Selector::Kind::Unknown};
    return {Selector::Kind::Counter, 0, position.variable()};
  }

  void read(const Variable* variable, const Selectors& path, const Type* type) {
    if (!now_ || !tracked_.contains(variable) || is_covered((*now_)[variable], path, type)) return;
    unset_.insert(variable);
    tracked_.erase(variable);
    now_->erase(variable);
  }

  bool is_covered(const std::set<Selectors>& parts, Selectors path, const Type* type) const {
    if (std::ranges::any_of(parts, [&](const Selectors& part) { return includes(part, path); }))
      return true;
    path.emplace_back();
    if (type->is(TypeKind::Array)) {
      path.back().kind = Selector::Kind::Every;
      if (is_covered(parts, path, type->element)) return true;
      if (type->count > parts.size()) return false;
    } else if (type->is_scalar() || padded_.contains(type->record)) {
      return false;
    }
    const Record* record = type->record;
    const std::uint64_t count = record != nullptr ? record->fields.size() : type->count;
    for (std::uint64_t i = 0; i < count; ++i) {
      path.back() = {.number = i};
      if (!is_covered(parts, path, part_type(type, i))) return false;
    }
    return true;
  }

  Ranges ranges_;
  const std::set<const Record*>& padded_;
  std::set<const Variable*> tracked_; // Declared without a value, and not yet found to be read so.
  std::set<const Variable*> unset_;
  std::map<const Variable*, std::uint64_t> counters_; // With how many rounds each makes at least.
  Assigned now_ = SetParts();
  Assigned at_break_;
  Assigned at_continue_;
  Assigned at_switch_;
  bool has_default_ = false;
};

} // namespace

UnsetReads find_unset_reads(const Function& function, const std::set<const Record*>& padded) {
  return AssignmentTracker(function, padded).run(function.body);
}

} // namespace cuport::passes
