#include "translator/frontend/lower/function/function_lowering.h"
#include "translator/frontend/lower/unit/int128.h"
#include "translator/ir/place.h"

namespace cuport::frontend {
namespace {

// threadIdx, blockIdx, blockDim or gridDim.
std::optional<ir::Intrinsic> coordinates_named_by(const clang::Expr* expr) {
  const auto* reference = dyn_cast<clang::DeclRefExpr>(without_wrappers(expr));
  const auto note = reference != nullptr ? annotation_of(reference->getDecl()) : std::nullopt;
  return note && note->kind == "intrinsic" ? ir::intrinsic_named(note->text) : std::nullopt;
}

} // namespace

ir::Expr FunctionLowering::place(const clang::Expr* expr) {
  expr = without_wrappers(expr);
  if (const auto* opaque = dyn_cast<clang::OpaqueValueExpr>(expr)) return opaque_.at(opaque);
  if (expr->getType()->isFunctionType()) return function_pointer(expr);
  if (expr->isPRValue() || thread_coordinates(expr)) return materialize(expr, false);
  if (const auto* reference = dyn_cast<clang::DeclRefExpr>(expr))
    return blaming(text_, expr->getExprLoc(), [&] { return variable_place(reference->getDecl()); });
  if (const auto* member = dyn_cast<clang::MemberExpr>(expr)) return member_place(member);
  if (const auto* element = dyn_cast<clang::ArraySubscriptExpr>(expr)) {
    const auto* decay = dyn_cast<clang::ImplicitCastExpr>(element->getBase());
    const bool in_array = decay != nullptr && decay->getCastKind() == clang::CK_ArrayToPointerDecay;
    ir::Expr base = in_array ? place(decay->getSubExpr()) : value(element->getBase());
    ir::Expr position =
        int128::narrowed(unit_, value(element->getIdx()), element->getIdx()->getType());
    // `i[p]` evaluates `i` first.
    ir::Block before;
    if (element->getIdx() == element->getLHS() && element->HasSideEffects(unit_.context))
      position = ir::spill(program_, before, std::move(position));
    return ir::sequence(std::move(before), ir::index(std::move(base), std::move(position)));
  }
  if (const auto* conversion = dyn_cast<clang::CastExpr>(expr)) return cast_place(conversion);
  if (const auto* invocation = dyn_cast<clang::CallExpr>(expr)) return call(invocation, false);
  if (const auto* temporary = dyn_cast<clang::MaterializeTemporaryExpr>(expr))
    return materialize(temporary->getSubExpr(), temporary->getExtendingDecl() != nullptr);
  if (const auto* text = dyn_cast<clang::StringLiteral>(expr)) return unit_.string(text);
  if (const auto* name = dyn_cast<clang::PredefinedExpr>(expr))
    return unit_.string(name->getFunctionName());
  if (const auto* compound = dyn_cast<clang::CompoundLiteralExpr>(expr))
    return materialize(compound->getInitializer(), true);
  return operator_place(expr);
}

// A function, a pointer to it and a reference to it are all the same number.
ir::Expr FunctionLowering::function_pointer(const clang::Expr* expr) {
  if (const auto* pointed = dyn_cast<clang::UnaryOperator>(expr))
    return value(pointed->getSubExpr());
  if (const auto* choice = dyn_cast<clang::AbstractConditionalOperator>(expr))
    return conditional(choice, [&](const clang::Expr* arm) { return place(arm); });
  if (const auto* conversion = dyn_cast<clang::CastExpr>(expr))
    return place(conversion->getSubExpr());
  const auto* reference = dyn_cast<clang::DeclRefExpr>(expr);
  if (reference == nullptr) refuse_construct(expr);
  const auto* function = dyn_cast<clang::FunctionDecl>(reference->getDecl());
  return blaming(text_, expr->getExprLoc(), [&] {
    if (function != nullptr) return unit_.function_pointers.address(function);
    if (!isa<clang::ParmVarDecl>(reference->getDecl())) refuse_construct(expr);
    return variable_place(reference->getDecl());
  });
}

ir::Expr FunctionLowering::variable_place(const clang::ValueDecl* decl) {
  if (const auto found = places_.find(decl); found != places_.end()) return found->second;
  if (const auto* binding = dyn_cast<clang::BindingDecl>(decl)) return place(binding->getBinding());
  if (const auto* variable = dyn_cast<clang::VarDecl>(decl)) return unit_.globals.place(variable);
  const auto* argument = dyn_cast<clang::TemplateParamObjectDecl>(decl);
  if (argument == nullptr)
    refuse({}, "construct",
           "'" + source_name(decl) + "' cannot be used in a kernel; pass its value");
  ir::Block before;
  ir::Expr copy =
      ir::spill(program_, before, unit_.globals.constant(argument->getValue(), decl->getType()));
  return ir::sequence(std::move(before), std::move(copy));
}

// Operators whose result is a place in C++, though not in C.
ir::Expr FunctionLowering::operator_place(const clang::Expr* expr) {
  if (const auto* choice = dyn_cast<clang::AbstractConditionalOperator>(expr)) {
    const ir::Type* pointer = types_.pointer_to(expr->getType());
    return ir::deref(conditional(choice, [&](const clang::Expr* arm) {
      return ir::convert(ir::address_of(place(arm)), pointer);
    }));
  }
  ir::Block before;
  const auto* one = dyn_cast<clang::UnaryOperator>(expr);
  const auto* two = dyn_cast<clang::BinaryOperator>(expr);
  if (one != nullptr && one->getOpcode() == clang::UO_Deref) return pointee(one->getSubExpr());
  if (two != nullptr && two->isCommaOp()) {
    discard(two->getLHS(), before);
    return ir::sequence(std::move(before), place(two->getRHS()));
  }
  if (two != nullptr && two->isPtrMemOp()) {
    ir::Expr object = two->getOpcode() == clang::BO_PtrMemI ? value(two->getLHS())
                                                            : ir::address_of(place(two->getLHS()));
    ir::Expr bytes = ir::cast(std::move(object), ir::pointer_to(ir::int_type(8)));
    return ir::deref(ir::cast(ir::binary(ir::Op::Add, std::move(bytes), value(two->getRHS())),
                              types_.pointer_to(expr->getType())));
  }
  if ((one == nullptr && two == nullptr) || expr->refersToBitField()) refuse_construct(expr);
  ir::Expr change = one != nullptr ? unary(one) : assignment(two);
  if (change.is(ir::ExprKind::Sequence)) return change; // Of 128 bits, and ends with its place.
  // C++ evaluates the right side of an assignment first.
  if (two != nullptr && !change[0].is(ir::ExprKind::Var))
    change[1] = ir::spill(program_, before, std::move(change[1]));
  const ir::Expr target = change[0] = ir::pin(program_, before, std::move(change[0]));
  before.push_back(ir::evaluate(std::move(change)));
  return ir::sequence(std::move(before), target);
}

ir::Expr FunctionLowering::member_place(const clang::MemberExpr* expr) {
  if (const auto* field = dyn_cast<clang::FieldDecl>(expr->getMemberDecl())) {
    if (field->isBitField()) refuse_construct(expr);
    return field_place(owner(expr), field);
  }
  ir::Block before;
  discard(expr->getBase(), before);
  return ir::sequence(std::move(before), variable_place(expr->getMemberDecl()));
}

ir::Expr FunctionLowering::field_place(ir::Expr object, const clang::FieldDecl* field) {
  if (field->getType()->isFunctionReferenceType())
    refuse({}, "function-pointer", "a class cannot hold a reference to a function; hold a pointer");
  ir::Expr part = types_.part(std::move(object), types_.slot(field), field->getType());
  return field->getType()->isReferenceType() ? ir::deref(std::move(part)) : part;
}

// What a pointer points to. `this` never becomes an address on the way.
ir::Expr FunctionLowering::pointee(const clang::Expr* pointer) {
  pointer = without_wrappers(pointer);
  if (isa<clang::CXXThisExpr>(pointer)) return default_this_ ? default_this_ : this_;
  if (const auto* conversion = dyn_cast<clang::ImplicitCastExpr>(pointer)) {
    const clang::CastKind kind = conversion->getCastKind();
    if (kind == clang::CK_UncheckedDerivedToBase)
      return along_bases(conversion, pointee(conversion->getSubExpr()));
    if (kind == clang::CK_NoOp && !conversion->isPartOfExplicitCast() &&
        !pointer->getType()->getPointeeType().isVolatileQualified())
      return pointee(conversion->getSubExpr());
  }
  return ir::deref(value(pointer));
}

ir::Expr FunctionLowering::owner(const clang::MemberExpr* expr) {
  return expr->isArrow() ? pointee(expr->getBase()) : place(expr->getBase());
}

// What a reference of this type holds when it is bound to `expr`.
ir::Expr FunctionLowering::address(const clang::Expr* expr, clang::QualType reference) {
  if (reference->isFunctionReferenceType()) return place(expr);
  return coerce(ir::address_of(place(expr)), types_.of(reference));
}

// The value of `threadIdx.x`, of the whole of `blockDim`, and the like. Otherwise nothing.
ir::Expr FunctionLowering::thread_coordinates(const clang::Expr* expr) {
  if (const auto which = coordinates_named_by(expr))
    return ir::aggregate(
        types_.of(expr->getType()),
        ir::list(ir::coordinate(*which, 0), ir::coordinate(*which, 1), ir::coordinate(*which, 2)));
  const auto* member = dyn_cast<clang::MemberExpr>(expr);
  const auto* field =
      member != nullptr ? dyn_cast<clang::FieldDecl>(member->getMemberDecl()) : nullptr;
  const auto which = field != nullptr ? coordinates_named_by(member->getBase()) : std::nullopt;
  return which ? ir::coordinate(*which, field->getFieldIndex()) : ir::Expr();
}

} // namespace cuport::frontend
