#include "translator/passes/drop_casts.h"

#include "translator/ir/place.h"
#include "translator/ir/walk.h"

namespace cuport::passes {
namespace {

using namespace ir;

bool is_implicit_arithmetic(const Expr& expr) {
  return expr.is_implicit() && expr.type->is_arithmetic() && expr[0].type->is_arithmetic();
}

bool is_word(const Type* type) { return type->is_tagged() || type == uint_type(64); }

bool converts_silently(const Type* from, const Type* to) {
  if (from->is_arithmetic() && to->is_arithmetic()) return true;
  if (!from->is_pointer() || !to->is_pointer() || from->access.space != to->access.space)
    return false;
  // C does not add qualifiers to the elements of an array.
  if (to->element->is(TypeKind::Array) && to->access != from->access) return false;
  return (from->element == to->element || to->element->is(TypeKind::Void)) &&
         to->access.is_const >= from->access.is_const &&
         to->access.is_volatile >= from->access.is_volatile;
}

void unwrap(Expr& cast) { cast = std::move(cast[0]); }

// As in `(uint)get_local_id(0)`: the number is the same before and after.
bool is_narrowed_coordinate(const Expr& expr) {
  return expr.is(ExprKind::Cast) && expr.type == uint_type() && expr[0].is(BuiltinId::Coordinate);
}

// A value that is assigned, passed or returned.
void as_assigned(Expr& expr) {
  const bool wants_integer = expr && expr.type->is_integer();
  if (expr.is_implicit() && converts_silently(expr[0].type, expr.type)) unwrap(expr);
  if (wants_integer && is_narrowed_coordinate(expr)) unwrap(expr);
}

void as_condition(Expr& expr) {
  if (is_implicit_arithmetic(expr) && expr.type->is(TypeKind::Bool)) unwrap(expr);
}

void as_promoted(Expr& expr) {
  if (is_implicit_arithmetic(expr) && promoted(expr[0].type) == expr.type) unwrap(expr);
}

// Two operands that C brings to a common type.
void as_balanced(Expr& left, Expr& right) {
  const Type* type = left.type;
  if (type->is_pointer() && type->element == right.type->element &&
      !type->element->is(TypeKind::Void)) {
    as_assigned(left);
    as_assigned(right);
  }
  if (!type->is_arithmetic() || type != right.type) return;
  if (is_implicit_arithmetic(right) && common_type(type, right[0].type) == type) unwrap(right);
  if (is_implicit_arithmetic(left) && common_type(left[0].type, right.type) == type) unwrap(left);
}

// Overloads are chosen by type, and C computes `a < b` and `c ? 'x' : 'y'` as int.
void as_builtin_argument(Expr& expr) {
  if (expr.type->is_pointer()) as_assigned(expr);
  if (!expr.type->is(TypeKind::Int) || expr.type->bits >= 32 || !expr.is(ExprKind::Conditional))
    return;
  const Type* type = expr.type;
  expr = Expr(ExprKind::Cast, type, Conversion{}, {std::move(expr)});
}

void drop_in_binary(Expr& expr) {
  if (is_logical(expr.op())) {
    as_condition(expr[0]);
    as_condition(expr[1]);
  } else if (is_shift(expr.op())) {
    as_promoted(expr[0]);
    as_promoted(expr[1]);
  } else if (expr.op() != Op::Comma) {
    as_balanced(expr[0], expr[1]);
  }
}

void drop_in(Expr& expr) {
  switch (expr.kind()) {
  case ExprKind::Cast:
    // A promotion changes no value.
    if (expr.type->is_arithmetic()) as_promoted(expr[0]);
    if (expr.type->is_integer() && !expr.is_implicit() && is_narrowed_coordinate(expr[0]))
      unwrap(expr[0]);
    if (is_word(expr.type) && is_word(expr[0].type)) {
      const Type* type = expr.type;
      unwrap(expr);
      if (!expr.is(ExprKind::Cast)) expr.type = type;
    } else if (expr.type->is_pointer() && expr[0].is(ExprKind::Cast) &&
               expr[0][0].type->is_pointer() && expr[0].type->is_pointer()) {
      unwrap(expr[0]);
    }
    break;
  case ExprKind::Unary: expr.op() == Op::Not ? as_condition(expr[0]) : as_promoted(expr[0]); break;
  case ExprKind::Binary: drop_in_binary(expr); break;
  case ExprKind::Conditional:
    as_condition(expr[0]);
    if (expr.type->is_arithmetic()) as_balanced(expr[1], expr[2]);
    break;
  case ExprKind::Assign:
    if (expr.op() == Op::None)
      as_assigned(expr[1]);
    else if (is_shift(expr.op()) || expr.type->is_pointer())
      as_promoted(expr[1]);
    else if (is_implicit_arithmetic(expr[1]) &&
             common_type(expr.type, expr[1][0].type) == expr[1].type)
      unwrap(expr[1]);
    break;
  case ExprKind::Aggregate:
  case ExprKind::Call:
    for (Expr& operand : expr.operands) as_assigned(operand);
    break;
  case ExprKind::Index:
    if (is_narrowed_coordinate(expr[1])) unwrap(expr[1]);
    break;
  case ExprKind::Builtin:
    for (Expr& operand : expr.operands) as_builtin_argument(operand);
    break;
  default: break;
  }
}

} // namespace

void CastDropper::drop(Expr& expr) {
  // A copy stands for itself, since some extents come here again with each form.
  const auto copy_of = [&](auto* original, auto& copies, auto value) {
    auto*& copy = copies[original];
    if (copy != nullptr) return copy;
    copy = program_.add(*original);
    rewrite(copy->*value, [this](Expr& part) { drop(part); });
    return copies[copy] = copy;
  };
  if (expr.is(ExprKind::Named))
    expr.as<const Constant*>() = copy_of(expr.constant(), constants_, &Constant::value);
  if (expr.is(ExprKind::Var) && expr.variable()->storage == Storage::Table) {
    expr.as<Variable*>() = copy_of(expr.variable(), tables_, &Variable::initial);
    drop_in_extents(*expr.variable());
  }
  drop_in(expr);
}

void CastDropper::drop_in_extents(Variable& variable) {
  for (Expr& extent : variable.extents) {
    rewrite(extent, [this](Expr& part) { drop(part); });
    if (extent.is_implicit()) unwrap(extent);
  }
}

void CastDropper::operator()(Function& function) {
  rewrite(function.body, [this](Expr& part) { drop(part); });
  rewrite_statements(function.body, [&](Stmt stmt, Block& out) {
    if (stmt.variable != nullptr) drop_in_extents(*stmt.variable);
    if (stmt.is(StmtKind::Declare) || stmt.is(StmtKind::Return) || stmt.is(StmtKind::Case))
      as_assigned(stmt.expr);
    else if (stmt.is(StmtKind::Switch))
      as_promoted(stmt.expr);
    else
      as_condition(stmt.expr);
    out.push_back(std::move(stmt));
  });
}

} // namespace cuport::passes
