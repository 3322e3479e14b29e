#include "translator/emit/expressions.h"

#include "translator/emit/text.h"

#include <cctype>

namespace cuport::emit {
namespace {

using namespace ir;

// Whether a spelling that starts with a parenthesis is enclosed in it, and is not a cast.
bool is_enclosed(const std::string& spelling) {
  int depth = 0;
  for (std::size_t i = 0; i < spelling.size(); ++i) {
    depth += spelling[i] == '(' ? 1 : spelling[i] == ')' ? -1 : 0;
    if (depth == 0) return i + 1 == spelling.size();
  }
  return false;
}

bool has_spare_parentheses(const std::string& spelling) {
  return spelling.starts_with('(') && is_enclosed(spelling) &&
         spelling.find(',') == std::string::npos;
}

int precedence_of(const Expr& expr) {
  switch (expr.kind()) {
  case ExprKind::Decay: return precedence_of(expr[0]);
  case ExprKind::Literal: return expr.text().starts_with('-') ? kPrefix : kPostfix;
  case ExprKind::Builtin: {
    const std::string& spelling = expr.builtin().spelling;
    return spelling.starts_with('(') && !is_enclosed(spelling) ? kPrefix : kPostfix;
  }
  case ExprKind::Unary:
  case ExprKind::Step:
  case ExprKind::Binary: return operator_of(expr.op()).precedence;
  case ExprKind::Assign: return kAssignment;
  case ExprKind::Conditional: return kChoice;
  case ExprKind::Deref:
  case ExprKind::AddressOf:
  case ExprKind::Cast:
  case ExprKind::Aggregate: return kPrefix;
  default: return kPostfix;
  }
}

} // namespace

std::string ExpressionWriter::closed(const Expr& expr) { return at_least(expr, kPostfix); }

std::string ExpressionWriter::at_least(const Expr& expr, int precedence) {
  if (precedence <= kAssignment && expr.is(ExprKind::Builtin) &&
      has_spare_parentheses(expr.builtin().spelling)) {
    const std::string text = bare(expr);
    return text.substr(1, text.size() - 2);
  }
  return precedence_of(expr) < precedence ? "(" + bare(expr) + ")" : bare(expr);
}

std::string ExpressionWriter::bare(const Expr& expr) {
  switch (expr.kind()) {
  case ExprKind::None: return "";
  case ExprKind::Literal: return expr.text();
  case ExprKind::Named: return names_.at(expr.constant());
  case ExprKind::Null: return "0";
  case ExprKind::String: return string_literal(expr.text());
  case ExprKind::Var: return names_.at(expr.variable());
  case ExprKind::Member: return member(expr);
  case ExprKind::Index: return subscripted(expr[0]) + "[" + whole(expr[1]) + "]";
  case ExprKind::Deref: return prefixed("*", expr[0]);
  case ExprKind::AddressOf: return prefixed("&", expr[0]);
  case ExprKind::Decay: return bare(expr[0]);
  case ExprKind::Unary:
  case ExprKind::Step: {
    const Operator& op = operator_of(expr.op());
    return op.precedence == kPrefix ? prefixed(op.sign, expr[0]) : closed(expr[0]) + op.sign;
  }
  case ExprKind::Binary: return binary(expr);
  case ExprKind::Assign:
    return at_least(expr[0], kPrefix) + " " + operator_of(expr.op()).sign + "= " +
           at_least(expr[1], kAssignment);
  case ExprKind::Conditional:
    return at_least(expr[0], kOr) + " ? " + at_least(expr[1], kOr) + " : " +
           at_least(expr[2], kChoice);
  case ExprKind::Cast: return prefixed("(" + types_.name_in_cast(expr.type) + ")", expr[0]);
  case ExprKind::Aggregate:
    return expr.type->is(ir::TypeKind::Vector)
               ? vector(expr)
               : "(" + types_.name(expr.type) + ")" + initializer(expr);
  case ExprKind::Call: return names_.at(expr.function()) + arguments(expr);
  case ExprKind::Builtin: return builtin(expr);
  default: throw InternalError("no pass has lowered a " + std::string(kind_name(expr.kind())));
  }
}

// What stands before `[` or `->`. A bare 0 is no pointer. And without a cast, Clang would take
// `(&p->x)[i]` for an access to `x` that cannot touch the other members.
std::string ExpressionWriter::subscripted(const Expr& pointer) {
  const bool names_member = pointer.is(ExprKind::AddressOf) && pointer[0].is(ExprKind::Member);
  if (!names_member && !pointer.is(ExprKind::Null)) return closed(pointer);
  return "((" + types_.name(pointer.type) + ")" + bare(pointer) + ")";
}

std::string ExpressionWriter::member(const Expr& expr) {
  const std::string& field = types_.field_name(expr[0].type, expr.field());
  if (expr[0].is(ExprKind::Deref) && expr[0].type->record != nullptr)
    return subscripted(expr[0][0]) + "->" + field;
  return closed(expr[0]) + "." + field;
}

std::string ExpressionWriter::prefixed(const std::string& sign, const Expr& operand) {
  std::string text = at_least(operand, kPrefix);
  // A bare 0 is no pointer to dereference.
  if (operand.is(ExprKind::Null) && sign == "*") text = "(" + types_.name(operand.type) + ")0";
  return sign.ends_with('-') && text.starts_with('-') ? sign + "(" + text + ")" : sign + text;
}

std::string ExpressionWriter::binary(const Expr& expr) {
  const Operator& op = operator_of(expr.op());
  const auto operand = [&](const Expr& part, int least) {
    if (part.is(ExprKind::Null) && op.precedence == kSum) return subscripted(part);
    // Few readers know where shifts and bitwise operators rank.
    const bool is_bitwise =
        op.precedence == kShift || (op.precedence >= kBitOr && op.precedence <= kBitAnd);
    const bool unclear = part.is(ExprKind::Binary) && part.op() != expr.op() &&
                         (is_bitwise || (expr.op() == Op::Or && part.op() == Op::And) ||
                          (ir::is_comparison(expr.op()) &&
                           (ir::is_comparison(part.op()) || ir::is_shift(part.op()))));
    return at_least(part, unclear ? kPrefix : least);
  };
  std::string text = operand(expr[0], op.precedence);
  text.append(expr.op() == Op::Comma ? "" : " ").append(op.sign).append(" ");
  return text += operand(expr[1], op.precedence + 1);
}

std::string ExpressionWriter::arguments(const Expr& expr) {
  std::string text;
  for (const Expr& argument : expr.operands)
    text += (text.empty() ? "" : ", ") + at_least(argument, kAssignment);
  return "(" + text + ")";
}

std::string ExpressionWriter::builtin(const Expr& expr) {
  const std::string& spelling = expr.builtin().spelling;
  if (spelling.find_first_of("($") == std::string::npos) return spelling + arguments(expr);
  std::string text;
  for (std::size_t i = 0; i < spelling.size(); ++i) {
    if (spelling.compare(i, 2, "$R") == 0) {
      text += types_.name(expr.type);
      ++i;
      continue;
    }
    if (spelling[i] != '$' || std::isdigit(spelling[i + 1]) == 0) {
      text += spelling[i];
      continue;
    }
    std::size_t digits = 0;
    const Expr& argument = expr.operands.at(std::stoul(spelling.substr(i + 1), &digits));
    i += digits;
    const char next = spelling[i + 1];
    const bool stands_alone =
        (text.ends_with('(') || text.ends_with(", ")) && (next == ')' || next == ',');
    text += at_least(argument, stands_alone                                        ? kAssignment
                               : next == '.' || next == '[' || text.ends_with('-') ? kPostfix
                                                                                   : kPrefix);
  }
  return text;
}

std::string ExpressionWriter::vector(const Expr& expr) {
  std::string text;
  const std::uint64_t count = expr.operands.empty() ? 1 : expr.type->count;
  for (std::uint64_t i = 0; i < count; ++i)
    text +=
        (i == 0 ? "" : ", ") + (i < expr.operands.size() ? at_least(expr[i], kAssignment) : "0");
  return "(" + types_.name(expr.type) + ")(" + text + ")";
}

std::string ExpressionWriter::initializer(const Expr& expr) {
  if (!expr.is(ExprKind::Aggregate) || expr.type->is(ir::TypeKind::Vector))
    return at_least(expr, kAssignment);
  const bool names_fields =
      expr.type->record != nullptr && types_.needs_designators(expr.type->record);
  std::string text;
  for (unsigned i = 0; i < expr.operands.size(); ++i) {
    if (i > 0) text += ", ";
    if (names_fields) text += "." + types_.field_name(expr.type, expr.field() + i) + " = ";
    text += initializer(expr[i]);
  }
  return "{" + (text.empty() ? "0" : text) + "}";
}

} // namespace cuport::emit
