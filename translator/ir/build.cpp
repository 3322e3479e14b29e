#include "translator/ir/build.h"

#include "translator/ir/effects.h"
#include "translator/ir/place.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>

namespace cuport::ir {
namespace {

Expr node(ExprKind kind, const Type* type, std::vector<Expr> operands, Detail detail = {}) {
  return {kind, type, std::move(detail), std::move(operands)};
}

Expr literal(const Type* type, std::string text) {
  return {ExprKind::Literal, type, std::move(text)};
}

// What `value` becomes in an integer type.
std::int64_t wrapped(std::int64_t value, const Type* type) {
  if (type->is(TypeKind::Bool)) {
    return value != 0 ? 1 : 0;
  }
  const unsigned unused = 64 - type->bits;
  const std::uint64_t high = static_cast<std::uint64_t>(value) << unused;
  return type->is_signed ? static_cast<std::int64_t>(high) >> unused
                         : static_cast<std::int64_t>(high >> unused);
}

std::string integer_text(std::int64_t value, const Type* type) {
  const bool wide = type->bits == 64;
  if (!type->is_signed) {
    return std::to_string(static_cast<std::uint64_t>(value)) + (wide ? "UL" : "u");
  }
  // The digits of the most negative value do not fit its type.
  if (value ==
      (wide ? std::numeric_limits<std::int64_t>::min() : std::numeric_limits<int>::min())) {
    return wide ? "LONG_MIN" : "INT_MIN";
  }
  return std::to_string(value) + (wide ? "L" : "");
}

Expr pointer_arithmetic(Op op, Expr left, Expr right) {
  const Type* type = left.type->is_pointer() ? left.type : right.type;
  if (is_comparison(op)) {
    type = bool_type();
  } else if (left.type->is_pointer() && right.type->is_pointer()) {
    type = int_type(64);
  }
  return node(ExprKind::Binary, type, list(std::move(left), std::move(right)), op);
}

} // namespace

Expr integer(std::int64_t value, const Type* type) {
  value = wrapped(value, type);
  if (type->is(TypeKind::Bool)) {
    return boolean(value != 0);
  }
  if (type->bits < 32) {
    return convert(integer(value), type);
  }
  Expr expr = literal(type, integer_text(value, type));
  expr.value = value;
  return expr;
}

Expr boolean(bool value) {
  Expr expr = literal(bool_type(), value ? "true" : "false");
  expr.value = value ? 1 : 0;
  return expr;
}

Expr real(double value, const Type* type) {
  if (!std::isfinite(value)) {
    const std::string sign = std::signbit(value) ? "-" : "";
    return convert(literal(float_type(), sign + (std::isnan(value) ? "NAN" : "INFINITY")), type);
  }
  const bool single = type->bits == 32;
  std::array<char, 40> digits{};
  char* const limit = digits.data() + digits.size();
  const auto end = single ? std::to_chars(digits.data(), limit, static_cast<float>(value))
                          : std::to_chars(digits.data(), limit, value);
  std::string text(digits.data(), end.ptr);
  if (text.find_first_of(".e") == std::string::npos) {
    text += ".0";
  }
  return literal(type, single ? text + "f" : text);
}

Expr zero(const Type* type) {
  if (type->is_integer()) {
    return convert(type->is(TypeKind::Bool) ? boolean(false) : integer(0), type);
  }
  if (type->is(TypeKind::Float)) {
    return real(0, type);
  }
  return type->is_pointer() ? node(ExprKind::Null, type, {}) : aggregate(type, {});
}

Expr named(const Constant* constant) {
  Expr expr(ExprKind::Named, constant->value.type, constant);
  expr.value = constant->value.value;
  return expr;
}

Expr var(Variable* variable) { return {ExprKind::Var, variable->type, variable}; }

Expr member(Expr object, unsigned field) {
  const Type* type = part_type(object.type, field);
  if (type == nullptr) throw InternalError("a bad member: there is no such field");
  return node(ExprKind::Member, type, list(std::move(object)), FieldIndex{field});
}

Expr index(Expr array_or_pointer, Expr position) {
  Expr base = std::move(array_or_pointer);
  if (base.type->is(TypeKind::Array)) {
    // Indexing lets no pointer escape, so the array is not marked as addressed.
    const Type* pointer = pointer_to(base.type->element, access_of(base));
    base = node(ExprKind::Decay, pointer, list(std::move(base)));
  }
  const Type* type = base.type->element;
  return node(ExprKind::Index, type, list(std::move(base), std::move(position)));
}

Expr deref(Expr pointer) {
  if (pointer.is(ExprKind::AddressOf) && access_of(pointer[0]) == pointer.type->access) {
    return std::move(pointer[0]);
  }
  if (pointer.is(ExprKind::Decay)) {
    return index(std::move(pointer), integer(0));
  }
  const Type* type = pointer.type->element;
  return node(ExprKind::Deref, type, list(std::move(pointer)));
}

Expr address_of(Expr place) {
  if (place.is(ExprKind::Deref)) {
    return std::move(place[0]);
  }
  if (Variable* root = root_variable(place)) {
    root->is_addressed = true;
  }
  const Type* type = pointer_to(place.type, access_of(place));
  return node(ExprKind::AddressOf, type, list(std::move(place)));
}

Expr decay(Expr array) {
  if (Variable* root = root_variable(array)) {
    root->is_addressed = true;
  }
  const Type* type = pointer_to(array.type->element, access_of(array));
  return node(ExprKind::Decay, type, list(std::move(array)));
}

Expr unary(Op op, Expr operand) {
  const Type* type = op == Op::Not ? bool_type() : promoted(operand.type);
  Expr expr = node(ExprKind::Unary, type, list(convert(std::move(operand), type)), op);
  if (const auto known = expr[0].value; known && op != Op::Not) {
    const auto bits = static_cast<std::uint64_t>(*known);
    expr.value = wrapped(static_cast<std::int64_t>(op == Op::Negate ? 0 - bits : ~bits), type);
  }
  return expr;
}

Expr negation(Expr condition) {
  if (condition.is(ExprKind::Unary) && condition.op() == Op::Not) {
    return std::move(condition[0]);
  }
  return unary(Op::Not, std::move(condition));
}

Expr binary(Op op, Expr left, Expr right) {
  if (op == Op::Comma) {
    const Type* type = right.type;
    return node(ExprKind::Binary, type, list(std::move(left), std::move(right)), op);
  }
  if (!is_logical(op) && (left.type->is_pointer() || right.type->is_pointer())) {
    return pointer_arithmetic(op, std::move(left), std::move(right));
  }
  const Type* left_type = is_logical(op) ? bool_type() : common_type(left.type, right.type);
  const Type* right_type = left_type;
  if (is_shift(op)) {
    left_type = promoted(left.type);
    right_type = promoted(right.type);
  }
  return node(ExprKind::Binary, is_comparison(op) ? bool_type() : left_type,
              list(convert(std::move(left), left_type), convert(std::move(right), right_type)), op);
}

Expr assign(Expr place, Expr value, Op op) {
  const Type* type = place.type;
  if (op == Op::None) {
    value = convert(std::move(value), type);
  }
  return node(ExprKind::Assign, type, list(std::move(place), std::move(value)), op);
}

Expr step(Op op, Expr place) {
  const Type* type = place.type;
  return node(ExprKind::Step, type, list(std::move(place)), op);
}

Expr conditional(Expr condition, Expr if_true, Expr if_false) {
  const Type* type = if_true.type;
  return node(
      ExprKind::Conditional, type,
      list(convert(std::move(condition), bool_type()), std::move(if_true), std::move(if_false)));
}

Expr cast(Expr value, const Type* type) {
  Expr expr = convert(std::move(value), type);
  if (expr.is(ExprKind::Cast)) expr.as<Conversion>().is_implicit = false;
  return expr;
}

Expr convert(Expr value, const Type* type) {
  if (value.type == type) {
    return value;
  }
  if (value.is(ExprKind::Null) && type->is_pointer()) {
    return zero(type);
  }
  if (value.type->is_pointer() && type->is(TypeKind::Bool)) {
    Expr null = zero(value.type);
    return binary(Op::NotEqual, std::move(value), std::move(null));
  }
  if (value.type->is(TypeKind::Float) && type->is(TypeKind::Bool)) {
    return binary(Op::NotEqual, std::move(value), integer(0)); // OpenCL's ?: refuses a float.
  }
  Expr expr = node(ExprKind::Cast, type, list(std::move(value)), Conversion{.is_implicit = true});
  if (const auto known = expr[0].value; known && type->is_integer()) {
    expr.value = wrapped(*known, type);
  }
  return expr;
}

Expr reinterpret(Expr pointer, const Type* type, std::int64_t offset) {
  const Access access = pointer.type->access;
  if (offset != 0) {
    pointer = binary(offset < 0 ? Op::Sub : Op::Add,
                     cast(std::move(pointer), pointer_to(int_type(8), access)),
                     integer(std::abs(offset)));
  }
  return deref(cast(std::move(pointer), pointer_to(type, access)));
}

Expr aggregate(const Type* type, std::vector<Expr> elements, unsigned union_member) {
  return node(ExprKind::Aggregate, type, std::move(elements), FieldIndex{union_member});
}

Expr call(Function* function, std::vector<Expr> arguments, bool right_to_left) {
  return node(ExprKind::Call, function->result, std::move(arguments),
              FunctionCall{function, right_to_left});
}

Expr builtin(std::string spelling, const Type* type, std::vector<Expr> arguments, Effect effect,
             BuiltinId id) {
  return node(ExprKind::Builtin, type, std::move(arguments),
              Builtin{std::move(spelling), effect, id});
}

Expr intrinsic(Intrinsic which, const Type* type, std::vector<Expr> arguments) {
  return node(ExprKind::Intrinsic, type, std::move(arguments), IntrinsicCall{which});
}

Expr coordinate(Intrinsic which, unsigned axis) {
  return {ExprKind::Intrinsic, uint_type(), IntrinsicCall{which, axis}};
}

void add_active_flag(Expr& sync, Expr flag) {
  sync.as<IntrinsicCall>().has_active_flag = true;
  sync.operands.push_back(std::move(flag));
}

Expr sequence(Block statements, Expr value) {
  if (!value) return {ExprKind::Sequence, void_type(), std::move(statements)};
  if (statements.empty()) return value;
  const Type* type = value.type;
  return node(ExprKind::Sequence, type, list(std::move(value)), std::move(statements));
}

const Type* implied_type(const Expr& expr) {
  if (!shape_error(expr).empty() || std::ranges::count(expr.operands, nullptr, &Expr::type) != 0)
    return nullptr;
  if (is_comparison(expr.op()) || expr.op() == Op::Not) return bool_type();
  switch (expr.kind()) {
  case ExprKind::Named: return expr.constant() != nullptr ? expr.constant()->value.type : nullptr;
  case ExprKind::Var: return expr.variable() != nullptr ? expr.variable()->type : nullptr;
  case ExprKind::Call: return expr.function() != nullptr ? expr.function()->result : nullptr;
  case ExprKind::Member: return part_type(expr[0].type, expr.field());
  case ExprKind::Index:
  case ExprKind::Deref: return expr[0].type->is_pointer() ? expr[0].type->element : nullptr;
  case ExprKind::AddressOf: return pointer_to(expr[0].type, access_of(expr[0]));
  case ExprKind::Decay: return pointer_to(expr[0].type->element, access_of(expr[0]));
  case ExprKind::Unary:
  case ExprKind::Assign:
  case ExprKind::Step: return expr[0].type;
  case ExprKind::Binary:
    if (expr.op() == Op::Comma) return expr[1].type;
    if (!expr[1].type->is_pointer()) return expr[0].type;
    return expr[0].type->is_pointer() ? int_type(64) : expr[1].type;
  case ExprKind::Conditional: return expr[1].type;
  case ExprKind::Sequence: return expr.operands.empty() ? void_type() : expr[0].type;
  default: return nullptr;
  }
}

Stmt comment(std::string text) {
  Stmt stmt(StmtKind::Comment);
  stmt.comment = std::move(text);
  return stmt;
}

Stmt evaluate(Expr expr) { return Stmt(StmtKind::Evaluate, std::move(expr)); }

Stmt store(Variable* variable, Expr value) {
  return evaluate(assign(var(variable), std::move(value)));
}

Stmt declare(Variable* variable, Expr value) {
  const bool converts = value && variable->type->is_scalar();
  Stmt stmt(StmtKind::Declare,
            converts ? convert(std::move(value), variable->type) : std::move(value));
  stmt.variable = variable;
  return stmt;
}

Stmt scope(Block body) {
  Stmt stmt(StmtKind::Scope);
  stmt.body = std::move(body);
  return stmt;
}

Stmt when(Expr condition, Block body, Block otherwise) {
  Stmt stmt(StmtKind::If, convert(std::move(condition), bool_type()));
  stmt.body = std::move(body);
  stmt.otherwise = std::move(otherwise);
  return stmt;
}

Stmt loop_while(Expr condition, Block body) {
  Stmt stmt(StmtKind::While, convert(std::move(condition), bool_type()));
  stmt.body = std::move(body);
  return stmt;
}

void append(Block& to, Block from) {
  to.insert(to.end(), std::make_move_iterator(from.begin()), std::make_move_iterator(from.end()));
}

Expr spill(Program& program, Block& out, Expr value, std::string name) {
  Variable* variable = program.add_local(std::move(name), value.type);
  out.push_back(declare(variable, std::move(value)));
  return var(variable);
}

Expr pin(Program& program, Block& out, Expr place) {
  if (place.is(ExprKind::Var)) {
    return place;
  }
  if (place.is(ExprKind::Member)) {
    return member(pin(program, out, std::move(place[0])), place.field());
  }
  if (place.is(ExprKind::Deref) && place[0].is(ExprKind::Var) && place[0].variable()->is_const) {
    return place;
  }
  if (Variable* root = root_variable(place)) root->is_changed_through_pointer = true;
  return deref(spill(program, out, address_of(std::move(place)), "target"));
}

Expr expand_store(Program& program, Expr store) {
  Block out;
  const bool is_step = store.is(ExprKind::Step);
  const bool yields_old = store.op() == Op::PostIncrement || store.op() == Op::PostDecrement;
  const bool up = store.op() == Op::PreIncrement || store.op() == Op::PostIncrement;
  const Op op = !is_step ? store.op() : up ? Op::Add : Op::Sub;
  Expr operand = is_step ? integer(1) : std::move(store[1]);
  if (may_change_something(operand) || may_change_something(store[0]))
    operand = spill(program, out, std::move(operand));
  const Expr target =
      may_change_something(store[0]) ? pin(program, out, std::move(store[0])) : store[0];
  const Expr old = yields_old ? spill(program, out, target, "old") : target;
  Expr changed = assign(target, binary(op, old, std::move(operand)));
  if (!yields_old) return sequence(std::move(out), std::move(changed));
  out.push_back(evaluate(std::move(changed)));
  return sequence(std::move(out), old);
}

Stmt count_up(Program& program, std::uint64_t first, std::uint64_t end,
              const std::function<Block(const Expr&)>& body) {
  Variable* counter = program.add_local("i", int_type());
  Stmt stmt(StmtKind::For, binary(Op::Less, var(counter), integer(static_cast<std::int64_t>(end))));
  stmt.setup.push_back(declare(counter, integer(static_cast<std::int64_t>(first))));
  stmt.step = step(Op::PreIncrement, var(counter));
  stmt.body = body(var(counter));
  return stmt;
}

void fill(Program& program, Block& out, Expr place, Expr value) {
  if (!place.type->is(TypeKind::Array)) {
    out.push_back(evaluate(assign(std::move(place), std::move(value))));
    return;
  }
  const bool listed = value.is(ExprKind::Aggregate);
  const std::uint64_t given = listed ? value.operands.size() : 0;
  for (std::uint64_t i = 0; i < given; ++i) {
    fill(program, out, index(place, integer(static_cast<std::int64_t>(i))), std::move(value[i]));
  }
  if (given < place.type->count) {
    out.push_back(count_up(program, given, place.type->count, [&](const Expr& i) {
      Block body;
      fill(program, body, index(place, i), listed ? zero(place.type->element) : index(value, i));
      return body;
    }));
  }
}

} // namespace cuport::ir
