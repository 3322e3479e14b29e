#include "translator/frontend/lower/function/function_lowering.h"
#include "translator/frontend/lower/unit/int128.h"
#include "translator/ir/effects.h"
#include "translator/ir/walk.h"

namespace cuport::frontend {
namespace {

using ir::Op;

Op operator_of(clang::BinaryOperatorKind kind) {
  static const std::map<clang::BinaryOperatorKind, Op> kOperators = {
      {clang::BO_Mul, Op::Mul},      {clang::BO_Div, Op::Div},         {clang::BO_Rem, Op::Rem},
      {clang::BO_Add, Op::Add},      {clang::BO_Sub, Op::Sub},         {clang::BO_Shl, Op::Shl},
      {clang::BO_Shr, Op::Shr},      {clang::BO_LT, Op::Less},         {clang::BO_GT, Op::Greater},
      {clang::BO_LE, Op::LessEqual}, {clang::BO_GE, Op::GreaterEqual}, {clang::BO_EQ, Op::Equal},
      {clang::BO_NE, Op::NotEqual},  {clang::BO_And, Op::BitAnd},      {clang::BO_Xor, Op::BitXor},
      {clang::BO_Or, Op::BitOr},     {clang::BO_LAnd, Op::And},        {clang::BO_LOr, Op::Or}};
  if (clang::BinaryOperator::isCompoundAssignmentOp(kind))
    kind = clang::BinaryOperator::getOpForCompoundAssignment(kind);
  const auto found = kOperators.find(kind);
  return found == kOperators.end() ? Op::None : found->second;
}

// A later pass gives these CUDA's meaning, and it does not look inside a named constant.
bool may_leave_range(const ir::Expr& expr) {
  if (ir::is_shift(expr.op())) return expr[1].value.value_or(0) >= expr.type->bits;
  return expr.is(ir::ExprKind::Cast) && expr.type->is(ir::TypeKind::Int) &&
         expr[0].type->is(ir::TypeKind::Float);
}

// A number's token as OpenCL C takes it, or nothing if it has no such spelling.
std::string number_text(std::string token, const clang::Expr* literal) {
  std::erase(token, '\'');
  const llvm::StringRef text = token;
  if (text.empty() || !(llvm::isDigit(text[0]) || text[0] == '.') || text.contains('_')) return "";
  if (isa<clang::FloatingLiteral>(literal)) return text.rtrim("lL").str();
  if (text.starts_with_insensitive("0b") || text.contains_insensitive('z')) return "";
  // OpenCL's `long` has 64 bits, and its `long long` is reserved.
  if (const std::size_t twice = text.find_insensitive("ll"); twice != llvm::StringRef::npos)
    token.erase(twice, 1);
  return token;
}

} // namespace

const clang::Expr* without_wrappers(const clang::Expr* expr) {
  while (true) {
    expr = expr->IgnoreParens();
    const auto* known = dyn_cast<clang::ConstantExpr>(expr);
    if (known != nullptr && known->isImmediateInvocation()) return expr;
    if (const auto* full = dyn_cast<clang::FullExpr>(expr))
      expr = full->getSubExpr();
    else if (const auto* bound = dyn_cast<clang::CXXBindTemporaryExpr>(expr))
      expr = bound->getSubExpr();
    else if (const auto* argument = dyn_cast<clang::CXXDefaultArgExpr>(expr))
      expr = argument->getExpr();
    else if (const auto* member = dyn_cast<clang::CXXDefaultInitExpr>(expr))
      expr = member->getExpr();
    else if (const auto* parameter = dyn_cast<clang::SubstNonTypeTemplateParmExpr>(expr))
      expr = parameter->getReplacement();
    else if (const auto* rewritten = dyn_cast<clang::CXXRewrittenBinaryOperator>(expr))
      expr = rewritten->getSemanticForm();
    else if (const auto* list = dyn_cast<clang::InitListExpr>(expr); list && list->isTransparent())
      expr = list->getInit(0);
    else
      return expr;
  }
}

ir::Expr FunctionLowering::value(const clang::Expr* expr) {
  ir::Expr result = unnamed_value(without_wrappers(expr));
  if (result.type->is_pointer()) return without_null_arithmetic(std::move(result));
  // The conversions around a macro's expansion have its range too, but are no part of it.
  if (isa<clang::ImplicitCastExpr, clang::FullExpr>(expr) || !result.type->is_arithmetic() ||
      !expr->getExprLoc().isMacroID() || !ir::is_constant(result) ||
      ir::any_expr(result, may_leave_range))
    return result;
  for (const std::string& name : text_.macros_spelling(expr->getSourceRange()))
    result = unit_.globals.named_macro(name, std::move(result));
  return result;
}

ir::Expr FunctionLowering::unnamed_value(const clang::Expr* expr) {
  if (expr->isGLValue()) return loaded(expr);
  if (const auto* opaque = dyn_cast<clang::OpaqueValueExpr>(expr)) return opaque_.at(opaque);
  if (const auto* conversion = dyn_cast<clang::CastExpr>(expr)) return cast_value(conversion);
  if (const auto* operation = dyn_cast<clang::BinaryOperator>(expr)) return binary(operation);
  if (const auto* operation = dyn_cast<clang::UnaryOperator>(expr)) return unary(operation);
  if (const auto* invocation = dyn_cast<clang::CallExpr>(expr)) return call(invocation, true);
  if (const auto* choice = dyn_cast<clang::AbstractConditionalOperator>(expr))
    return conditional(choice, [&](const clang::Expr* arm) { return value(arm); });
  if (const auto* block = dyn_cast<clang::StmtExpr>(expr)) return statement_expression(block);
  if (const auto* creation = dyn_cast<clang::CXXNewExpr>(expr)) return new_expression(creation);
  if (const auto* ending = dyn_cast<clang::CXXDeleteExpr>(expr)) return delete_expression(ending);
  if (isa<clang::CXXThrowExpr>(expr) && text_.is_library(expr->getExprLoc())) return unit_.trap();
  if (isa<clang::CXXThisExpr>(expr)) return ir::address_of(pointee(expr));
  if (isa<clang::ArrayInitIndexExpr>(expr)) return array_position_;
  if (isa<clang::ConstantExpr>(expr)) return folded(expr);
  if (const auto* compound = dyn_cast<clang::CompoundLiteralExpr>(expr))
    return value(compound->getInitializer());
  if (expr->getType()->isRecordType() || expr->getType()->isArrayType()) return object_value(expr);
  if (expr->getType()->isVoidType() &&
      isa<clang::CXXScalarValueInitExpr, clang::InitListExpr>(expr))
    return ir::sequence({});
  if (isa<clang::ImplicitValueInitExpr, clang::CXXScalarValueInitExpr, clang::InitListExpr,
          clang::CXXNullPtrLiteralExpr>(expr) &&
      !expr->getType()->isMemberPointerType()) {
    const auto* list = dyn_cast<clang::InitListExpr>(expr);
    return list != nullptr && list->getNumInits() == 1 ? value(list->getInit(0))
                                                       : ir::zero(types_.of(expr->getType()));
  }
  if (ir::Expr constant = named_constant(expr)) return constant;
  return literal(expr);
}

// The value of a glvalue, without its address wherever C has a way.
ir::Expr FunctionLowering::loaded(const clang::Expr* expr) {
  if (expr->getType()->isFunctionType()) return place(expr);
  if (ir::Expr constant = named_constant(expr)) return constant;
  if (ir::Expr coordinates = thread_coordinates(expr)) return coordinates;
  if (const auto* operation = dyn_cast<clang::BinaryOperator>(expr);
      operation && !operation->isPtrMemOp())
    return binary(operation);
  if (const auto* operation = dyn_cast<clang::UnaryOperator>(expr);
      operation && operation->isIncrementDecrementOp())
    return unary(operation);
  if (const auto* choice = dyn_cast<clang::AbstractConditionalOperator>(expr))
    return conditional(choice, [&](const clang::Expr* arm) { return value(arm); });
  if (const auto* invocation = dyn_cast<clang::CallExpr>(expr)) return call(invocation, true);
  if (const auto* temporary = dyn_cast<clang::MaterializeTemporaryExpr>(expr);
      temporary && !is_passed_by_address(expr->getType()) && !expr->getType()->isArrayType())
    return value(temporary->getSubExpr());
  if (const auto* conversion = dyn_cast<clang::ImplicitCastExpr>(expr);
      conversion && conversion->getCastKind() == clang::CK_NoOp &&
      !expr->getType().isVolatileQualified())
    return value(conversion->getSubExpr());
  if (expr->refersToBitField()) {
    ir::Block out;
    const BitField field = bit_field(expr, out);
    return ir::sequence(std::move(out), load_bits(field));
  }
  return place(expr);
}

ir::Expr FunctionLowering::literal(const clang::Expr* expr) {
  ir::Expr result = folded(expr);
  std::string text;
  if (isa<clang::IntegerLiteral, clang::FloatingLiteral>(expr)) {
    text = number_text(text_.token(expr->getBeginLoc()), expr);
    // A template argument has the place of the parameter, and some literals have none of their own.
    std::uint64_t written = 0;
    if (isa<clang::IntegerLiteral>(expr) &&
        (llvm::StringRef(text).rtrim("uUlL").getAsInteger(0, written) ||
         result.value != static_cast<std::int64_t>(written)))
      text.clear();
  } else if (isa<clang::CharacterLiteral>(expr) && result.is(ir::ExprKind::Cast)) {
    const std::string token = text_.token(expr->getBeginLoc());
    if (token.starts_with('\'') && result.value >= 0 && llvm::all_of(token, llvm::isPrint))
      result[0].as<std::string>() = token;
  } else if (const auto* size = dyn_cast<clang::UnaryExprOrTypeTraitExpr>(expr);
             size != nullptr && size->getKind() == clang::UETT_SizeOf) {
    const clang::QualType type = size->getTypeOfArgument();
    if (type->isArithmeticType() && !type->isEnumeralType() && result.value <= 8)
      text = "sizeof(" + ir::scalar_name(types_.of(type)) + ")";
  }
  if (!text.empty() && result.is(ir::ExprKind::Literal)) result.as<std::string>() = std::move(text);
  return result;
}

ir::Expr FunctionLowering::folded(const clang::Expr* expr) {
  clang::Expr::EvalResult result;
  if (!expr->EvaluateAsRValue(result, unit_.context, true)) refuse_construct(expr);
  return unit_.globals.constant(result.Val, expr->getType());
}

// An enumerator, or a scalar variable outside this function whose value is known.
ir::Expr FunctionLowering::named_constant(const clang::Expr* expr) {
  const clang::ValueDecl* decl = nullptr;
  if (const auto* reference = dyn_cast<clang::DeclRefExpr>(expr)) decl = reference->getDecl();
  if (const auto* member = dyn_cast<clang::MemberExpr>(expr);
      member != nullptr && !member->getBase()->HasSideEffects(unit_.context))
    decl = member->getMemberDecl();
  if (const auto* enumerator = dyn_cast_or_null<clang::EnumConstantDecl>(decl))
    return unit_.globals.named(
        decl, unit_.globals.constant(clang::APValue(enumerator->getInitVal()), expr->getType()));
  const auto* variable = dyn_cast_or_null<clang::VarDecl>(decl);
  if (variable == nullptr || !expr->getType()->isScalarType() ||
      !variable->getType().isConstQualified() || variable->getType().isVolatileQualified() ||
      isa<clang::ParmVarDecl>(variable))
    return {};
  const auto local = places_.find(variable);
  const clang::VarDecl* initialized = nullptr;
  const bool is_fixed = variable->isUsableInConstantExpressions(unit_.context) ||
                        (local == places_.end() && !is_module_variable(variable));
  if (!is_fixed || variable->getAnyInitializer(initialized) == nullptr) return {};
  const clang::APValue* known = initialized->evaluateValue();
  if (known == nullptr || (local != places_.end() && !known->isInt())) return {};
  ir::Expr constant = unit_.globals.constant(*known, expr->getType());
  if (local == places_.end()) {
    if (constant.type->is_arithmetic() && !text_.is_library(variable->getLocation())) {
      ir::Expr written = constant_expression(initialized->getInit());
      written.value = constant.value;
      if (written.type == constant.type && !written.is_implicit()) constant = std::move(written);
    }
    return unit_.globals.named(variable, std::move(constant));
  }
  ir::Expr result = local->second;
  result.value = constant.value;
  return result;
}

ir::Expr FunctionLowering::unary(const clang::UnaryOperator* expr) {
  const clang::Expr* operand = expr->getSubExpr();
  if (expr->isIncrementDecrementOp()) {
    const bool up = expr->isIncrementOp();
    if (operand->refersToBitField())
      return change_bits(operand, up ? Op::Add : Op::Sub, types_.of(operand->getType()),
                         ir::integer(1), expr->isPostfix());
    if (const clang::QualType type = operand->getType(); is_int128(type)) {
      ir::Block out;
      const ir::Expr target = ir::pin(program_, out, place(operand));
      const ir::Expr old = expr->isPostfix() ? ir::spill(program_, out, target, "old") : target;
      const ir::Expr one = int128::convert(unit_, ir::integer(1), unit_.context.IntTy, type);
      const Op op = up ? Op::Add : Op::Sub;
      store(target, int128::binary(unit_, op, old, type, one, type), out);
      return ir::sequence(std::move(out), old);
    }
    const Op before = up ? Op::PreIncrement : Op::PreDecrement;
    const Op after = up ? Op::PostIncrement : Op::PostDecrement;
    return ir::step(expr->isPrefix() ? before : after, place(operand));
  }
  switch (expr->getOpcode()) {
  case clang::UO_AddrOf:
    if (operand->getType()->isFunctionType() && !expr->getType()->isMemberPointerType())
      return place(operand);
    return expr->getType()->isMemberPointerType() ? folded(expr) : ir::address_of(place(operand));
  case clang::UO_Plus: return value(operand);
  case clang::UO_Minus: return int128::unary(unit_, Op::Negate, value(operand), expr->getType());
  case clang::UO_Not: return int128::unary(unit_, Op::Complement, value(operand), expr->getType());
  case clang::UO_LNot: return ir::unary(Op::Not, value(operand));
  default: refuse_construct(expr);
  }
}

ir::Expr FunctionLowering::binary(const clang::BinaryOperator* expr) {
  if (expr->isAssignmentOp()) return assignment(expr);
  if (expr->isCommaOp()) {
    ir::Block first;
    discard(expr->getLHS(), first);
    return ir::sequence(std::move(first), value(expr->getRHS()));
  }
  if (expr->getOpcode() == clang::BO_Cmp) return three_way(expr);
  const Op op = operator_of(expr->getOpcode());
  if (op == Op::None) refuse_construct(expr);
  ir::Expr left = value(expr->getLHS());
  const auto right = [&] { return value(expr->getRHS()); };
  return int128::binary(unit_, op, std::move(left), expr->getLHS()->getType(),
                        ir::is_logical(op) ? conditionally(right) : right(),
                        expr->getRHS()->getType());
}

ir::Expr FunctionLowering::three_way(const clang::BinaryOperator* expr) {
  const clang::ComparisonCategoryInfo& category =
      unit_.context.CompCategories.getInfoForType(expr->getType());
  const ir::Type* type = types_.of(expr->getType());
  const auto number = [](const clang::ComparisonCategoryInfo::ValueInfo* result) {
    return ir::integer(result->getIntValue().getExtValue());
  };
  ir::Block before;
  const ir::Expr left = ir::spill(program_, before, value(expr->getLHS()), "left");
  const ir::Expr right = ir::spill(program_, before, value(expr->getRHS()), "right");
  const auto holds = [&](Op op) {
    const clang::QualType operands = expr->getLHS()->getType();
    return int128::binary(unit_, op, left, operands, right, operands);
  };
  ir::Expr order = number(category.getGreater());
  if (category.isPartial())
    order = ir::conditional(holds(Op::Greater), order, number(category.getUnordered()));
  order = ir::conditional(holds(Op::Equal), number(category.getEqualOrEquiv()), order);
  order = ir::conditional(holds(Op::Less), number(category.getLess()), order);
  return ir::sequence(
      std::move(before),
      ir::aggregate(type, ir::list(ir::convert(order, type->record->fields[0].type))));
}

ir::Expr FunctionLowering::assignment(const clang::BinaryOperator* expr) {
  const Op op = operator_of(expr->getOpcode());
  ir::Expr source = value(expr->getRHS());
  const auto* compound = dyn_cast<clang::CompoundAssignOperator>(expr);
  const clang::QualType type = expr->getLHS()->getType(), given = expr->getRHS()->getType();
  if (compound != nullptr && (is_int128(type) || is_int128(given))) {
    const clang::QualType worked = compound->getComputationLHSType();
    ir::Block out;
    source = ir::spill(program_, out, std::move(source));
    const ir::Expr target = ir::pin(program_, out, place(expr->getLHS()));
    ir::Expr result = int128::binary(unit_, op, int128::convert(unit_, target, type, worked),
                                     worked, std::move(source), given);
    store(target, int128::convert(unit_, std::move(result), worked, type), out);
    return ir::sequence(std::move(out), target);
  }
  if (expr->getLHS()->refersToBitField()) {
    const clang::QualType worked =
        compound != nullptr ? compound->getComputationLHSType() : expr->getType();
    return change_bits(expr->getLHS(), op, types_.of(worked), std::move(source), false);
  }
  ir::Expr target = place(expr->getLHS());
  return ir::assign(std::move(target), std::move(source), op);
}

ir::Expr FunctionLowering::conditional(const clang::AbstractConditionalOperator* expr,
                                       const std::function<ir::Expr(const clang::Expr*)>& arm) {
  if (isa<clang::ConditionalOperator>(expr) && !expr->getTrueExpr()->getType()->isVoidType() &&
      !expr->getFalseExpr()->getType()->isVoidType())
    if (const auto known = known_condition(expr->getCond()))
      return arm(*known ? expr->getTrueExpr() : expr->getFalseExpr());
  ir::Block before;
  if (const auto* elvis = dyn_cast<clang::BinaryConditionalOperator>(expr)) {
    const clang::Expr* common = elvis->getCommon();
    opaque_[elvis->getOpaqueValue()] = common->isGLValue()
                                           ? ir::pin(program_, before, place(common))
                                           : ir::spill(program_, before, value(common));
  }
  ir::Expr test = value(expr->getCond());
  ir::Expr if_true = conditionally([&] { return arm(expr->getTrueExpr()); });
  ir::Expr if_false = conditionally([&] { return arm(expr->getFalseExpr()); });
  if (if_true.type->is(ir::TypeKind::Void) != if_false.type->is(ir::TypeKind::Void))
    refuse_construct(expr);
  if (if_true.type->is(ir::TypeKind::Void)) {
    before.push_back(ir::when(std::move(test), ir::list(ir::evaluate(std::move(if_true))),
                              ir::list(ir::evaluate(std::move(if_false)))));
    return ir::sequence(std::move(before));
  }
  return ir::sequence(std::move(before),
                      ir::conditional(std::move(test), std::move(if_true), std::move(if_false)));
}

ir::Expr FunctionLowering::statement_expression(const clang::StmtExpr* expr) {
  const clang::CompoundStmt* block = expr->getSubStmt();
  if (expr->getType()->isVoidType()) return ir::sequence(body(block, {}));
  ir::Variable* result = program_.add_local("value", types_.of(expr->getType()));
  ir::Block inner = scoped({.end = block->getEndLoc()}, [&](ir::Block& out) {
    for (const clang::Stmt* each : block->body()) {
      if (each != block->getStmtExprResult())
        statement(each, out);
      else if (const auto* last = dyn_cast<clang::Expr>(each))
        full_statement(out, [&](ir::Block& to) { initialize(ir::var(result), last, to); });
      else
        refuse_construct(each);
    }
  });
  return ir::sequence(ir::list(ir::declare(result), ir::scope(std::move(inner))), ir::var(result));
}

// An expression that is there for its side effects, as the step of a loop is.
ir::Expr FunctionLowering::effects(const clang::Expr* expr) {
  ir::Block out;
  discard(expr, out);
  if (out.empty() ||
      !llvm::all_of(out, [](const ir::Stmt& stmt) { return stmt.is(ir::StmtKind::Evaluate); }))
    return ir::sequence(std::move(out));
  ir::Expr all = std::move(out[0].expr);
  for (ir::Stmt& next : llvm::drop_begin(out))
    all = ir::binary(Op::Comma, std::move(all), std::move(next.expr));
  return all;
}

void FunctionLowering::discard(const clang::Expr* expr, ir::Block& out) {
  expr = without_wrappers(expr);
  const auto* conversion = dyn_cast<clang::CastExpr>(expr);
  const auto* operation = dyn_cast<clang::BinaryOperator>(expr);
  if (conversion != nullptr && conversion->getCastKind() == clang::CK_ToVoid)
    return discard(conversion->getSubExpr(), out);
  if (operation != nullptr && operation->isCommaOp()) {
    discard(operation->getLHS(), out);
    return discard(operation->getRHS(), out);
  }
  if (const auto* choice = dyn_cast<clang::ConditionalOperator>(expr)) {
    ir::Expr test = value(choice->getCond());
    ir::Expr if_true = conditionally([&] { return effects(choice->getTrueExpr()); });
    ir::Expr if_false = conditionally([&] { return effects(choice->getFalseExpr()); });
    out.push_back(ir::when(std::move(test), ir::list(ir::evaluate(std::move(if_true))),
                           ir::list(ir::evaluate(std::move(if_false)))));
    return;
  }
  if (isa<clang::DeclRefExpr>(expr)) return;
  const bool needs_object = expr->isPRValue() && is_passed_by_address(expr->getType());
  const auto* invocation = dyn_cast<clang::CallExpr>(expr);
  ir::Expr lowered;
  if (needs_object)
    lowered = materialize(expr, false);
  else if (invocation != nullptr)
    lowered = call(invocation, true);
  else
    lowered = value(expr);
  if (ir::may_change_something(lowered)) out.push_back(ir::evaluate(std::move(lowered)));
}

} // namespace cuport::frontend
