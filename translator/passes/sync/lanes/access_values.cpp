// The values of expressions, and the loads and stores that they make.
#include "translator/passes/sync/lanes/access_lister.h"

#include <algorithm>
#include <utility>

namespace cuport::passes::lanes {

using namespace ir;

namespace {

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

std::int64_t offset_of(const Expr& member) {
  return static_cast<std::int64_t>(field_offset(member[0].type, member.field()));
}

} // namespace

Condition AccessLister::condition(const Expr& expr) {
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

Condition AccessLister::logical(const Expr& expr) {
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

Scalar AccessLister::address_of(const Expr& place) {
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

Polynomial AccessLister::moved(const Polynomial& left, Op op, const Polynomial& right,
                               const Type* type) {
  return symbols_.arithmetic(op, left,
                             type->is_pointer() ? right * bytes_of(type->element) : right);
}

void AccessLister::record(AccessKind kind, const Expr& expr, Space space, Scalar address,
                          const Type* type) {
  if (space != Space::Global && space != Space::Local) return;
  if (kind != AccessKind::Load) ++stores_;
  address.arrays.push_back({std::move(address.value), std::max<std::int64_t>(bytes_of(type), 1)});
  const MemoryAccess& access = result_.accesses.emplace_back(
      MemoryAccess{kind, space, &expr, std::move(address.arrays), guard_});
  out_->push_back({.kind = StepKind::Access, .access = &access});
}

Contents AccessLister::load(const Expr& place, const Scalar& address) {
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

Contents AccessLister::store(const Expr& expr) {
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

Scalar AccessLister::only(const Contents& contents) {
  const auto found = contents.find(0);
  return found != contents.end() ? found->second : Scalar{symbols_.unknown()};
}

Scalar AccessLister::scalar_of(const Expr& expr) { return only(contents_of(expr)); }

std::vector<Polynomial> AccessLister::contents_of_operands(const Expr& expr) {
  std::vector<Polynomial> values;
  for (const Expr& operand : expr.operands) values.push_back(scalar_of(operand).value);
  return values;
}

Contents AccessLister::contents_of(const Expr& expr) {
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

Contents AccessLister::part_of(Contents whole, std::int64_t offset, const Type* type) {
  variables_.set(&temporary_, std::move(whole));
  return variables_.load(variables_.address_of(&temporary_) + Polynomial::number(offset), type);
}

Contents AccessLister::aggregate(const Expr& expr) {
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

Contents AccessLister::choice(const Expr& expr) {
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

Scalar AccessLister::operation(const Expr& expr) {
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
    if (expr[0].type->count > 1) address.arrays.push_back({address.value, bytes_of(expr[0].type)});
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

Scalar AccessLister::binary(const Expr& expr) {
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

Polynomial AccessLister::thread_index(unsigned axes) {
  result_.axes |= axes == kAllAxes ? 1 : axes;
  return symbols_.numbered(std::to_string(axes), {.kind = SymbolKind::ThreadIndex,
                                                  .range = {0, axes == kAllAxes ? 31. : 1023.},
                                                  .axes = axes});
}

Polynomial AccessLister::intrinsic(const Expr& expr) {
  const std::string axis = std::to_string(expr.intrinsic().axis);
  switch (expr.intrinsic().which) {
  case Intrinsic::ThreadIndex: return thread_index(1U << expr.intrinsic().axis);
  case Intrinsic::Lane: return thread_index(kAllAxes);
  case Intrinsic::BlockSize:
    return symbols_.numbered(
        axis,
        {.kind = SymbolKind::BlockSize, .range = {1, 1024}, .bounds = 1U << expr.intrinsic().axis});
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

Polynomial AccessLister::builtin(const Expr& expr) {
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

} // namespace cuport::passes::lanes
