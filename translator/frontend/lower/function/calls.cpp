#include "translator/frontend/lower/function/function_lowering.h"
#include "translator/ir/effects.h"
#include "translator/ir/place.h"

namespace cuport::frontend {
namespace {

// A function like std::max, which chooses among its reference parameters.
bool chooses_a_reference(const clang::FunctionDecl* decl) {
  const clang::QualType result = decl->getReturnType();
  return decl->hasBody() && result->isReferenceType() &&
         result->getPointeeType()->isArithmeticType() &&
         llvm::count_if(decl->parameters(), [&](const clang::ParmVarDecl* parameter) {
           return parameter->getType().getCanonicalType() == result.getCanonicalType();
         }) > 1;
}

// `object.*method` or `object->*method`, if that is what is called.
const clang::BinaryOperator* method_choice(const clang::CallExpr* expr) {
  const auto* choice = dyn_cast<clang::BinaryOperator>(expr->getCallee()->IgnoreParenImpCasts());
  return choice != nullptr && choice->isPtrMemOp() ? choice : nullptr;
}

// Only a constant that names a method of the pointer's own class can be followed.
const clang::FunctionDecl* chosen_method(const clang::BinaryOperator* choice,
                                         const clang::ASTContext& context) {
  clang::Expr::EvalResult known;
  if (!choice->getRHS()->EvaluateAsRValue(known, context) || known.HasSideEffects ||
      known.Val.getMemberPointerDecl() == nullptr || !known.Val.getMemberPointerPath().empty())
    refuse({}, "function-pointer",
           "a pointer to a method cannot be called unless it is a constant; pass a lambda that "
           "calls the method");
  return cast<clang::FunctionDecl>(known.Val.getMemberPointerDecl());
}

// The object of a call to a method, and whether it is given as a pointer.
std::pair<const clang::Expr*, bool> object_of(const clang::CallExpr* expr) {
  if (const auto* member = dyn_cast<clang::MemberExpr>(expr->getCallee()->IgnoreParenImpCasts()))
    return {member->getBase(), member->isArrow()};
  if (const auto* choice = method_choice(expr))
    return {choice->getLHS(), choice->getOpcode() == clang::BO_PtrMemI};
  const bool is_operator = isa<clang::CXXOperatorCallExpr>(expr) &&
                           llvm::isa_and_nonnull<clang::CXXMethodDecl>(expr->getDirectCallee());
  return {is_operator ? expr->getArg(0) : nullptr, false};
}

// Whether the class of the object decides at run time which method is called.
bool is_dispatched(const clang::CallExpr* expr, const clang::CXXMethodDecl* method,
                   const clang::Expr* object) {
  const auto* member = dyn_cast<clang::MemberExpr>(expr->getCallee()->IgnoreParens());
  return method != nullptr && method->isVirtual() &&
         (member == nullptr || !member->hasQualifier()) &&
         method->getDevirtualizedMethod(object, false) != method;
}

// A variable or an element of an array, and so never the base of another object.
bool is_whole_object(const ir::Expr& place) {
  return place.is(ir::ExprKind::Var) ||
         (place.is(ir::ExprKind::Index) && place[0].is(ir::ExprKind::Decay));
}

} // namespace

// `target` is where to build a result that is passed by address.
ir::Expr FunctionLowering::call(const clang::CallExpr* expr, bool wants_value,
                                const ir::Expr* target) {
  if (const auto* launch = dyn_cast<clang::CUDAKernelCallExpr>(expr)) return device_launch(launch);
  if (const auto* pseudo =
          dyn_cast<clang::CXXPseudoDestructorExpr>(expr->getCallee()->IgnoreParens()))
    return effects(pseudo->getBase());
  if (target == nullptr && expr->isPRValue() && is_passed_by_address(expr->getType()))
    return materialize(expr, false);
  return blaming(text_, expr->getExprLoc(), [&] {
    const auto [object, is_pointer] = object_of(expr);
    const clang::FunctionDecl* decl = callee_of(expr);
    if (decl == nullptr) return call_through_pointer(expr);
    // Where the C++ library would throw, as std::array::at does, a kernel stops.
    if (decl->isNoReturn() && decl->isInStdNamespace()) return unit_.trap();
    const auto note = annotation_of(decl);
    if (!note && decl->getBuiltinID() != 0) {
      if (ir::Expr known = compiler_builtin(expr, decl)) return known;
    }
    llvm::ArrayRef<const clang::Expr*> given(expr->getArgs(), expr->getNumArgs());
    const auto* as_operator = dyn_cast<clang::CXXOperatorCallExpr>(expr);
    if (as_operator != nullptr && object != nullptr) given = given.drop_front();
    const auto* method = dyn_cast<clang::CXXMethodDecl>(decl);
    if (method != nullptr && method->isTrivial() && !given.empty())
      return trivial_assignment(object, is_pointer, given[0], wants_value);
    if (method != nullptr && method->isTrivial()) return effects(object);

    ir::Expr self;
    if (object != nullptr) self = is_pointer ? pointee(object) : place(object);
    if (is_dispatched(expr, method, object)) {
      ir::Expr result = unit_.virtual_calls.call(method, false, std::move(self),
                                                 arguments(decl, Variant::Plain, given), target,
                                                 expr->getExprLoc());
      return expr->isGLValue() ? ir::deref(std::move(result)) : result;
    }
    const Variant variant = wants_value && chooses_a_reference(decl) &&
                                    unit_.function(decl, Variant::ByValue).function != nullptr
                                ? Variant::ByValue
                                : Variant::Plain;
    std::vector<ir::Expr> lowered = arguments(decl, variant, given);
    if (note && self && method->isInstance()) lowered.insert(lowered.begin(), ir::address_of(self));
    ir::Expr result =
        note ? annotated_call(decl, *note, std::move(lowered))
             : call_function(decl, variant, std::move(self), std::move(lowered), target);
    if (result.is(ir::ExprKind::Call) && as_operator != nullptr && as_operator->isAssignmentOp())
      result.as<ir::FunctionCall>().right_to_left = true;
    return expr->isGLValue() && variant == Variant::Plain ? ir::deref(std::move(result)) : result;
  });
}

const clang::FunctionDecl* FunctionLowering::callee_of(const clang::CallExpr* expr) {
  if (const auto* choice = method_choice(expr)) return chosen_method(choice, unit_.context);
  const clang::FunctionDecl* decl = expr->getDirectCallee();
  clang::Expr::EvalResult known;
  if (decl == nullptr && expr->getCallee()->EvaluateAsRValue(known, unit_.context) &&
      known.Val.isLValue())
    decl = dyn_cast_or_null<clang::FunctionDecl>(
        known.Val.getLValueBase().dyn_cast<const clang::ValueDecl*>());
  const auto note = decl != nullptr ? annotation_of(decl) : std::nullopt;
  return note && note->kind == "same_as" ? unit_.library_declaration(note->text) : decl;
}

ir::Expr FunctionLowering::call_through_pointer(const clang::CallExpr* expr) {
  const clang::QualType pointer = expr->getCallee()->getType();
  if (!pointer->isFunctionPointerType()) refuse_construct(expr);
  const auto* type = pointer->getPointeeType()->castAs<clang::FunctionProtoType>();
  ir::Function* dispatcher = unit_.function_pointers.dispatcher(type, expr->getExprLoc());
  std::vector<ir::Expr> given = ir::list(value(expr->getCallee()));
  for (unsigned i = 0; i < expr->getNumArgs(); ++i) {
    const clang::QualType parameter = type->getParamType(i);
    given.push_back(parameter->isReferenceType() ? address(expr->getArg(i), parameter)
                                                 : value(expr->getArg(i)));
  }
  ir::Expr result = ir::call(dispatcher, std::move(given));
  return expr->isGLValue() ? ir::deref(std::move(result)) : result;
}

ir::Expr FunctionLowering::call_function(const clang::FunctionDecl* decl, Variant variant,
                                         ir::Expr object, std::vector<ir::Expr> arguments,
                                         const ir::Expr* target) {
  const Callee callee = unit_.function(decl, variant);
  ir::Block before;
  if (callee.takes_object)
    arguments.insert(arguments.begin(), ir::address_of(std::move(object)));
  else if (object && ir::may_change_something(object))
    before.push_back(ir::evaluate(std::move(object)));
  if (callee.takes_result) arguments.insert(arguments.begin(), ir::address_of(*target));
  for (std::size_t i = 0; i < arguments.size(); ++i)
    arguments[i] = coerce(std::move(arguments[i]), callee.function->parameters[i]->type);
  return ir::sequence(std::move(before), ir::call(callee.function, std::move(arguments)));
}

std::vector<ir::Expr> FunctionLowering::arguments(const clang::FunctionDecl* decl, Variant variant,
                                                  llvm::ArrayRef<const clang::Expr*> given) {
  if (given.size() > decl->getNumParams())
    refuse({}, "variadic",
           "'" + source_name(decl) + "' takes '...', which OpenCL lacks; use a variadic template");
  std::vector<ir::Expr> lowered;
  for (std::size_t i = 0; i < given.size(); ++i) {
    const clang::QualType type = decl->getParamDecl(i)->getType();
    if (is_passed_by_address(type))
      lowered.push_back(ir::address_of(materialize(given[i], false)));
    else if (type->isReferenceType() && !takes_value(decl, variant, type))
      lowered.push_back(address(given[i], type));
    else
      lowered.push_back(value(given[i]));
  }
  return lowered;
}

ir::Expr FunctionLowering::trivial_assignment(const clang::Expr* object, bool is_pointer,
                                              const clang::Expr* source, bool as_value) {
  const clang::QualType type = is_pointer ? object->getType()->getPointeeType() : object->getType();
  const auto target = [&] { return is_pointer ? pointee(object) : place(object); };
  ir::Block out;
  if (is_empty_class(type)) {
    discard(source, out);
    return ir::sequence(std::move(out), target());
  }
  ir::Expr from = value(source);
  ir::Expr to = target();
  const bool shares_tail = !is_whole_object(to) && types_.lends_tail(type->getAsRecordDecl());
  if (as_value && !shares_tail) return ir::assign(std::move(to), std::move(from));
  from = ir::spill(program_, out, std::move(from));
  to = ir::pin(program_, out, std::move(to));
  if (shares_tail)
    store_without_tail(to, std::move(from), out);
  else
    out.push_back(ir::evaluate(ir::assign(to, std::move(from))));
  return ir::sequence(std::move(out), std::move(to));
}

} // namespace cuport::frontend
