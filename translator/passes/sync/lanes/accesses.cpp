#include "translator/passes/sync/lanes/accesses.h"

#include "translator/ir/place.h"
#include "translator/ir/walk.h"

#include <algorithm>
#include <utility>

namespace cuport::passes::lanes {
namespace {

using namespace ir;

std::int64_t bytes_of(const Type* type) { return static_cast<std::int64_t>(size_of(type)); }

bool stores_through_private_pointer(const Expr& expr) {
  if (expr.is(ExprKind::Builtin) && expr.effect() == Effect::Writes) return true;
  return is_store(expr) && root_variable(expr[0]) == nullptr &&
         access_of(expr[0]).space == Space::Private && is_followed(expr[0].type);
}

Op opposite(Op comparison) {
  switch (comparison) {
  case Op::Less: return Op::GreaterEqual;
  case Op::Greater: return Op::LessEqual;
  case Op::LessEqual: return Op::Greater;
  case Op::GreaterEqual: return Op::Less;
  case Op::Equal: return Op::NotEqual;
  default: return Op::Equal;
  }
}

// What is known where a condition holds, and where it does not.
struct Condition {
  Polynomial value;
  std::vector<Guard> if_true;
  std::vector<Guard> if_false;
};

std::vector<Guard> implied_by(Op comparison, const Polynomial& left, const Polynomial& right,
                              bool is_signed) {
  if (comparison == Op::NotEqual) return {};
  if (comparison == Op::Equal) return {{.value = left - right, .is_zero = true}};
  const bool rises = comparison == Op::Less || comparison == Op::LessEqual;
  const Polynomial& larger = rises ? right : left;
  // An unsigned difference may have wrapped, and be larger only for that.
  if (!is_signed && std::ranges::any_of(larger.terms, [](auto& term) { return term.second < 0; }))
    return {};
  const bool is_strict = comparison == Op::Less || comparison == Op::Greater;
  return {{.value = larger - (rises ? left : right) - Polynomial::number(is_strict ? 1 : 0)}};
}

class AccessLister {
public:
  AccessLister(Function* kernel, KernelAccesses& result)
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

private:
  void note_stored(Space space, const Type* type) {
    if (type->record != nullptr)
      for (const Field& field : type->record->fields) note_stored(space, field.type);
    else if (type->is_scalar())
      stored_.emplace(space, type->kind, size_of(type));
    else if (type->element != nullptr)
      note_stored(space, type->element);
  }

  void describe_argument(const Type* type, std::int64_t offset, Contents& contents) {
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

  // Adds a step, unless it has nothing inside.
  void nest(Step step, const std::function<void()>& body) {
    collect(step.body, body);
    if (!step.body.empty()) out_->push_back(std::move(step));
  }

  void collect(std::vector<Step>& steps, const std::function<void()>& body) {
    std::vector<Step>* const outer = std::exchange(out_, &steps);
    body();
    out_ = outer;
  }

  // Even a condition that tells nothing marks its code as run by only some lanes.
  void assume(std::vector<Guard> facts) {
    if (facts.empty()) facts.emplace_back();
    for (Guard& fact : facts) {
      fact.outer = guard_;
      guard_ = &result_.guards.emplace_back(std::move(fact));
    }
  }

  template <class Tree> Snapshot changed_by(const Tree& tree) {
    std::set<const Variable*> named;
    bool indirect = false;
    visit(tree, [&](const Expr& expr) {
      if (is_store(expr)) named.insert(root_variable(expr[0]));
      indirect |=
          stores_through_private_pointer(expr) || indirect_writers_.contains(expr.function());
    });
    return variables_.save(named, indirect);
  }

  void branch(const Snapshot& before, const Condition& condition,
              const std::function<void()>& if_true, const std::function<void()>& if_false) {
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

  // After paths have met that were not followed.
  void forget(const Snapshot& changed) {
    Snapshot fresh = changed;
    for (auto& [variable, contents] : fresh)
      for (auto& [offset, scalar] : contents) scalar = {symbols_.unknown({scalar.value}, 0)};
    variables_.merge(fresh, {});
  }

  void block(const Block& statements) {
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

  void statement(const Stmt& stmt) {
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

  void if_statement(const Stmt& stmt) {
    const Condition test = condition(stmt.expr);
    branch(changed_by(stmt), test, [&] { block(stmt.body); }, [&] { block(stmt.otherwise); });
    const auto leaves = [](const Block& arm) { return !arm.empty() && arm.back().is_jump(); };
    if (leaves(stmt.body)) assume(test.if_false);
    if (leaves(stmt.otherwise)) assume(test.if_true);
  }

  void switch_statement(const Stmt& stmt) {
    contents_of(stmt.expr);
    Snapshot outer = std::exchange(changed_in_switch_, changed_by(stmt));
    const Guard* const outer_guard = std::exchange(switch_guard_, guard_);
    nest({.kind = StepKind::Switch}, [&] { block(stmt.body); });
    forget(std::exchange(changed_in_switch_, std::move(outer)));
    switch_guard_ = outer_guard;
  }

  void loop(const Stmt& stmt) {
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

  // Follows one round, from values that stand for those of any round.
  void repeat(Snapshot carried, const std::function<void()>& body) {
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

  void close_cycle(const Polynomial& now, Symbol round, const Contents& next, std::int64_t offset) {
    const Polynomial later = offset != kAnyOffset && next.contains(offset)
                                 ? next.at(offset).value
                                 : variables_.blend(next, {});
    SymbolFacts& facts = symbols_[now.terms.begin()->first[0]];
    facts.operands.push_back(later);
    const Polynomial stride = later - now;
    if (!stride.mentions([&](Symbol symbol) { return symbols_[symbol].origin >= round; }))
      facts.meaning = facts.operands[0] + stride * Polynomial::of(round);
  }

  void function_body(const Function& function) {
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

  Contents call(const Expr& expr) {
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

  Condition condition(const Expr& expr) {
    if (expr.is(ExprKind::Cast) && expr[0].type->is_integer() && expr.type->is(TypeKind::Bool))
      return condition(expr[0]);
    if (expr.is(ExprKind::Unary) && expr.op() == Op::Not) {
      Condition inner = condition(expr[0]);
      return {symbols_.arithmetic(Op::Equal, inner.value, {}), inner.if_false, inner.if_true};
    }
    if (expr.is(ExprKind::Binary) && is_logical(expr.op())) return logical(expr);
    const bool compares = expr.is(ExprKind::Binary) && is_comparison(expr.op());
    const Polynomial left = scalar_of(compares ? expr[0] : expr).value;
    const Polynomial right = compares ? scalar_of(expr[1]).value : Polynomial();
    const Op op = compares ? expr.op() : Op::NotEqual;
    const Polynomial value = symbols_.arithmetic(op, left, right);
    if (!(compares ? expr[0] : expr).type->is_integer()) return {value};
    const bool is_signed = compares && expr[0].type->is_signed;
    return {value, implied_by(op, left, right, is_signed),
            implied_by(opposite(op), left, right, is_signed)};
  }

  Condition logical(const Expr& expr) {
    Condition first = condition(expr[0]);
    if (expr.op() == Op::Or) std::swap(first.if_true, first.if_false);
    Condition second;
    branch(changed_by(expr[1]), first, [&] { second = condition(expr[1]); }, [] {});
    const std::vector<Guard>& more = expr.op() == Op::And ? second.if_true : second.if_false;
    Condition both{symbols_.arithmetic(expr.op(), first.value, second.value), first.if_true};
    if (both.if_true.size() < kMostFacts)
      both.if_true.insert(both.if_true.end(), more.begin(), more.end());
    if (expr.op() == Op::Or) std::swap(both.if_true, both.if_false);
    return both;
  }

  Scalar address_of(const Expr& place) {
    switch (place.kind()) {
    case ExprKind::Var: return {variables_.address_of(place.variable())};
    case ExprKind::Deref: return scalar_of(place[0]);
    case ExprKind::Index: {
      Scalar pointer = scalar_of(place[0]);
      pointer.value = moved(pointer.value, Op::Add, scalar_of(place[1]).value, place[0].type);
      return pointer;
    }
    case ExprKind::Member: {
      Scalar object = address_of(place[0]);
      object.value.add({}, offset_of(place));
      return object;
    }
    default: contents_of_operands(place); return {symbols_.unknown()};
    }
  }

  static std::int64_t offset_of(const Expr& member) {
    return static_cast<std::int64_t>(field_offset(member[0].type, member.field()));
  }

  Polynomial moved(const Polynomial& left, Op op, const Polynomial& right, const Type* type) {
    return symbols_.arithmetic(op, left,
                               type->is_pointer() ? right * bytes_of(type->element) : right);
  }

  void record(AccessKind kind, const Expr& expr, Space space, Scalar address, const Type* type) {
    if (space != Space::Global && space != Space::Local) return;
    if (kind != AccessKind::Load) ++stores_;
    address.arrays.push_back({std::move(address.value), std::max<std::int64_t>(bytes_of(type), 1)});
    const MemoryAccess& access = result_.accesses.emplace_back(
        MemoryAccess{kind, space, &expr, std::move(address.arrays), guard_});
    out_->push_back({.kind = StepKind::Access, .access = &access});
  }

  Contents load(const Expr& place, const Scalar& address) {
    const Space space = access_of(place).space;
    if (space == Space::Private) return variables_.load(address.value, place.type);
    record(AccessKind::Load, place, space, address, place.type);
    if (!is_followed(place.type)) return {};
    const bool is_scalar = place.type->is_scalar();
    const bool may_change = is_scalar
                                ? stored_.contains({space, place.type->kind, size_of(place.type)})
                                : space != Space::Constant;
    return {{is_scalar ? 0 : kAnyOffset,
             {symbols_.numbered(may_change ? std::to_string(stores_) : "",
                                {.kind = SymbolKind::Loaded,
                                 .operands = {address.value},
                                 .is_pointer = holds_pointers(place.type),
                                 .origin = may_change && round_ != 0 ? symbols_.size() : 0})}}};
  }

  Contents store(const Expr& expr) {
    const bool is_step = expr.is(ExprKind::Step);
    Contents value = is_step ? Contents{{0, {Polynomial::number(1)}}} : contents_of(expr[1]);
    const Scalar address = address_of(expr[0]);
    Contents old;
    if (expr.op() != Op::None) old = load(expr[0], address);
    if (expr.op() != Op::None && is_followed(expr.type)) {
      const bool rises = expr.op() == Op::PreIncrement || expr.op() == Op::PostIncrement;
      const Op op = !is_step ? expr.op() : rises ? Op::Add : Op::Sub;
      value = {{0, {moved(only(old).value, op, only(value).value, expr.type)}}};
    }
    if (!is_followed(expr.type)) value.clear();
    const Space space = access_of(expr[0]).space;
    if (space == Space::Private) variables_.store(address.value, expr.type, value);
    record(AccessKind::Store, expr, space, address, expr.type);
    return expr.op() == Op::PostIncrement || expr.op() == Op::PostDecrement ? old : value;
  }

  Scalar only(const Contents& contents) {
    const auto found = contents.find(0);
    return found != contents.end() ? found->second : Scalar{symbols_.unknown()};
  }
  Scalar scalar_of(const Expr& expr) { return only(contents_of(expr)); }

  std::vector<Polynomial> contents_of_operands(const Expr& expr) {
    std::vector<Polynomial> values;
    for (const Expr& operand : expr.operands) values.push_back(scalar_of(operand).value);
    return values;
  }

  Contents contents_of(const Expr& expr) {
    ++work_;
    if (!expr) return {};
    if (expr.value && !expr.is(ExprKind::Call)) return {{0, {Polynomial::number(*expr.value)}}};
    if (is_place(expr)) return load(expr, address_of(expr));
    if (is_store(expr)) return store(expr);
    switch (expr.kind()) {
    case ExprKind::Call: return call(expr);
    case ExprKind::Aggregate: return aggregate(expr);
    case ExprKind::Conditional: return choice(expr);
    case ExprKind::Member: return part_of(contents_of(expr[0]), offset_of(expr), expr.type);
    default: break;
    }
    if (expr.op() == Op::Comma) {
      contents_of(expr[0]);
      return contents_of(expr[1]);
    }
    if (expr.type->is_scalar() && is_followed(expr.type)) return {{0, operation(expr)}};
    if (expr.is(ExprKind::Builtin) || expr.is(ExprKind::Intrinsic))
      operation(expr);
    else
      for (const Expr& operand : expr.operands) contents_of(operand);
    return {};
  }

  Contents part_of(Contents whole, std::int64_t offset, const Type* type) {
    variables_.set(&temporary_, std::move(whole));
    return variables_.load(variables_.address_of(&temporary_) + Polynomial::number(offset), type);
  }

  Contents aggregate(const Expr& expr) {
    const Record* record = expr.type->record;
    Contents whole;
    for (std::size_t i = 0; i < expr.operands.size(); ++i) {
      const std::uint64_t start =
          record == nullptr ? i * size_of(expr[i].type) : record->fields[i].offset;
      for (const auto& [offset, scalar] : contents_of(expr[i]))
        whole[offset == kAnyOffset ? offset : static_cast<std::int64_t>(start) + offset] = scalar;
    }
    return whole;
  }

  Contents choice(const Expr& expr) {
    const Condition test = condition(expr[0]);
    Contents first;
    Contents second;
    branch(
        changed_by(expr), test, [&] { first = contents_of(expr[1]); },
        [&] { second = contents_of(expr[2]); });
    variables_.set(&temporary_, std::move(first));
    variables_.merge({{&temporary_, std::move(second)}}, test.value);
    return variables_.save({&temporary_}, false).at(&temporary_);
  }

  Scalar operation(const Expr& expr) {
    switch (expr.kind()) {
    case ExprKind::Null: return {};
    case ExprKind::Intrinsic: return {intrinsic(expr)};
    case ExprKind::Builtin: return {builtin(expr)};
    case ExprKind::AddressOf: {
      // From an element's address, programs go on into the next row, or through the whole array.
      Scalar address = address_of(expr[0]);
      if (!address.arrays.empty()) address.arrays.pop_back();
      if (address.value.terms.size() == 1) address.arrays.clear();
      return address;
    }
    case ExprKind::Decay: {
      Scalar address = address_of(expr[0]);
      if (expr[0].type->count > 1)
        address.arrays.push_back({address.value, bytes_of(expr[0].type)});
      return address;
    }
    case ExprKind::Cast:
      if (expr[0].type->is_scalar() && is_followed(expr[0].type) &&
          size_of(expr.type) >= std::min<std::uint64_t>(size_of(expr[0].type), 4) &&
          !expr.type->is(TypeKind::Bool))
        return scalar_of(expr[0]);
      break;
    case ExprKind::Unary:
      if (expr.op() == Op::Negate) return {scalar_of(expr[0]).value * -1};
      break;
    case ExprKind::Binary: return binary(expr);
    default: break;
    }
    return {
        symbols_.numbered((expr.is(ExprKind::Literal) ? expr.text() : "") +
                              scalar_name(expr.type->is_pointer() ? uint_type(64) : expr.type) +
                              std::to_string(static_cast<int>(expr.op())),
                          {.kind = SymbolKind::Function, .operands = contents_of_operands(expr)})};
  }

  Scalar binary(const Expr& expr) {
    if (is_logical(expr.op())) return {logical(expr).value};
    Scalar left = scalar_of(expr[0]);
    Scalar right = scalar_of(expr[1]);
    if (expr.type->is_pointer() && !expr[0].type->is_pointer()) std::swap(left, right);
    left.value = moved(left.value, expr.op(), right.value, expr.type);
    if (expr.type->is_pointer()) return left;
    if (expr.op() != Op::Sub || !expr[0].type->is_pointer()) return {left.value};
    return {symbols_.arithmetic(Op::Div, left.value,
                                Polynomial::number(bytes_of(expr[0].type->element)))};
  }

  Polynomial thread_index(unsigned axes) {
    result_.axes |= axes == kAllAxes ? 1 : axes;
    return symbols_.numbered(std::to_string(axes), {.kind = SymbolKind::ThreadIndex,
                                                    .range = {0, axes == kAllAxes ? 31. : 1023.},
                                                    .axes = axes});
  }

  Polynomial intrinsic(const Expr& expr) {
    const std::string axis = std::to_string(expr.intrinsic().axis);
    switch (expr.intrinsic().which) {
    case Intrinsic::ThreadIndex: return thread_index(1U << expr.intrinsic().axis);
    case Intrinsic::Lane: return thread_index(kAllAxes);
    case Intrinsic::BlockSize:
      return symbols_.numbered(axis, {.kind = SymbolKind::BlockSize,
                                      .range = {1, 1024},
                                      .bounds = 1U << expr.intrinsic().axis});
    case Intrinsic::BlockIndex:
      return symbols_.numbered("block" + axis, {.kind = SymbolKind::Input, .range = {0, INFINITY}});
    case Intrinsic::GridSize:
      return symbols_.numbered("grid" + axis, {.kind = SymbolKind::Input, .range = {1, INFINITY}});
    default: break;
    }
    contents_of_operands(expr);
    if (is_barrier(expr) || expr.is(Intrinsic::SyncWarp) || expr.is(Intrinsic::Converge) ||
        expr.is(Intrinsic::Yield))
      out_->push_back({.kind = StepKind::Meeting});
    return symbols_.unknown({}, 0);
  }

  Polynomial builtin(const Expr& expr) {
    std::vector<Scalar> arguments;
    std::vector<Polynomial> values;
    for (const Expr& operand : expr.operands)
      values.push_back(arguments.emplace_back(scalar_of(operand)).value);
    if (expr.effect() == Effect::Pure)
      return symbols_.numbered(expr.builtin().spelling + ir::scalar_name(expr.type),
                               {.kind = SymbolKind::Function, .operands = values});
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      const Type* type = expr[i].type;
      if (!type->is_pointer() || !may_write(expr.effect()) || expr.effect() == Effect::Fence)
        continue;
      if (type->access.space == Space::Private) variables_.store(values[i], type->element, {});
      record(expr.effect() == Effect::Atomic ? AccessKind::Atomic : AccessKind::Store, expr,
             type->access.space, arguments[i], type->element);
    }
    return symbols_.unknown();
  }

  static constexpr std::size_t kMostWork = 200'000;
  static constexpr std::size_t kMostFacts = 8;

  KernelAccesses& result_;
  Symbols& symbols_;
  Variables variables_;
  std::vector<Step>* out_;
  const std::set<const Function*> indirect_writers_;
  const std::set<const Function*> logging_; // printf and assert keep their own order.
  std::set<std::tuple<Space, TypeKind, std::uint64_t>> stored_; // Scalars that the kernel changes.
  std::set<const Function*> followed_;
  const Variable temporary_{.type = int_type()};
  const Function* function_ = nullptr;
  const Guard* guard_ = nullptr;
  const Guard* function_guard_ = nullptr;
  const Guard* switch_guard_ = nullptr;
  Snapshot changed_in_switch_;
  std::vector<Contents> returned_;
  Symbol round_ = 0;       // Of the innermost loop, or 0.
  std::size_t stores_ = 0; // Loads of one place give one value while this stays the same.
  std::size_t work_ = 0;
};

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
