#include "translator/frontend/lower/function/function_lowering.h"
#include "translator/frontend/lower/unit/int128.h"
#include "translator/ir/place.h"

namespace cuport::frontend {
namespace {

// How many bytes from null a pointer points, or a place lies: `fixed`, and `varying` if it is set.
struct NullOffset {
  std::int64_t fixed = 0;
  ir::Expr varying;

  void move(ir::Op op, const ir::Expr& count, const ir::Type* element) {
    const auto size = static_cast<std::int64_t>(ir::size_of(element));
    const std::int64_t stride = op == ir::Op::Sub ? -size : size;
    if (count.value) {
      fixed += *count.value * stride;
      return;
    }
    ir::Expr bytes = ir::binary(ir::Op::Mul, count, ir::integer(stride, ir::int_type(64)));
    varying = varying ? ir::binary(ir::Op::Add, std::move(varying), std::move(bytes)) : bytes;
  }
};

std::optional<NullOffset> offset_of_pointer(const ir::Expr& pointer);

std::optional<NullOffset> offset_of_place(const ir::Expr& place) {
  if (place.is(ir::ExprKind::Deref)) return offset_of_pointer(place[0]);
  std::optional<NullOffset> offset;
  if (place.is(ir::ExprKind::Index)) {
    offset = offset_of_pointer(place[0]);
    if (offset) offset->move(ir::Op::Add, place[1], place.type);
  } else if (place.is(ir::ExprKind::Member)) {
    offset = offset_of_place(place[0]);
    if (offset)
      offset->fixed += static_cast<std::int64_t>(ir::field_offset(place[0].type, place.field()));
  }
  return offset;
}

std::optional<NullOffset> offset_of_pointer(const ir::Expr& pointer) {
  if (pointer.is(ir::ExprKind::Null)) return NullOffset();
  if (pointer.is(ir::ExprKind::AddressOf) || pointer.is(ir::ExprKind::Decay))
    return offset_of_place(pointer[0]);
  if (pointer.is(ir::ExprKind::Cast) && pointer[0].type->is_pointer())
    return offset_of_pointer(pointer[0]);
  if (!pointer.is(ir::ExprKind::Binary) || pointer.op() == ir::Op::Comma) return std::nullopt;
  const std::size_t base = pointer[0].type->is_pointer() ? 0 : 1;
  std::optional<NullOffset> offset = offset_of_pointer(pointer[base]);
  if (offset) offset->move(pointer.op(), pointer[1 - base], pointer.type->element);
  return offset;
}

ir::Expr as_integer(ir::Expr pointer, const ir::Type* type) {
  if (pointer.is(ir::ExprKind::Null)) return ir::integer(0, type);
  if (pointer.is(ir::ExprKind::Cast) && pointer[0].type == ir::uint_type(64))
    pointer = std::move(pointer[0]);
  return ir::cast(std::move(pointer), type);
}

} // namespace

// To a driver's compiler, arithmetic on null is undefined.
ir::Expr without_null_arithmetic(ir::Expr pointer) {
  std::optional<NullOffset> offset = offset_of_pointer(pointer);
  if (!offset) return pointer;
  if (!offset->varying && offset->fixed == 0) return ir::zero(pointer.type);
  ir::Expr bytes = ir::integer(offset->fixed, ir::uint_type(64));
  if (offset->varying)
    bytes = ir::binary(ir::Op::Add, std::move(bytes), std::move(offset->varying));
  return ir::cast(std::move(bytes), pointer.type);
}

ir::Expr coerce(ir::Expr value, const ir::Type* type) {
  const ir::Type* from = value.type;
  if (from->is_pointer() && type->is_pointer() && from->element == type->element &&
      from->access.is_volatile == type->access.is_volatile &&
      (type->access.is_const || !from->access.is_const))
    return value;
  return ir::convert(std::move(value), type);
}

ir::Expr FunctionLowering::cast_value(const clang::CastExpr* expr) {
  const clang::Expr* operand = expr->getSubExpr();
  const auto* implicit = dyn_cast<clang::ImplicitCastExpr>(expr);
  const bool written = implicit == nullptr || implicit->isPartOfExplicitCast();
  const auto type = [&] { return types_.of(expr->getType()); };
  if (is_int128(expr->getType()) != is_int128(operand->getType()) &&
      expr->getType()->isScalarType() && operand->getType()->isScalarType() &&
      expr->getCastKind() != clang::CK_LValueToRValueBitCast)
    return int128::convert(unit_, value(operand), operand->getType(), expr->getType());
  switch (expr->getCastKind()) {
  case clang::CK_LValueToRValue:
  case clang::CK_ConstructorConversion:
  case clang::CK_UserDefinedConversion: return value(operand);
  case clang::CK_NoOp: return coerce(value(operand), type());
  case clang::CK_ToVoid: return effects(expr);
  case clang::CK_ArrayToPointerDecay: return ir::decay(place(operand));
  case clang::CK_NullToPointer: {
    ir::Block before;
    if (operand->HasSideEffects(unit_.context)) discard(operand, before);
    return ir::sequence(std::move(before), ir::zero(type()));
  }
  case clang::CK_NullToMemberPointer: return folded(expr);
  case clang::CK_MemberPointerToBoolean:
    return ir::binary(ir::Op::NotEqual, value(operand), null_member_pointer());
  case clang::CK_BaseToDerivedMemberPointer:
  case clang::CK_DerivedToBaseMemberPointer:
  case clang::CK_ReinterpretMemberPointer: return member_pointer_cast(expr);
  case clang::CK_DerivedToBase:
  case clang::CK_UncheckedDerivedToBase:
  case clang::CK_BaseToDerived: return class_pointer_cast(expr);
  case clang::CK_LValueToRValueBitCast:
    if (operand->getType()->isArithmeticType() && type()->is_arithmetic() &&
        !operand->getType()->isBooleanType() && !type()->is(ir::TypeKind::Bool))
      return ir::builtin("as_$R($0)", type(), ir::list(value(operand)), ir::Effect::Pure,
                         ir::BuiltinId::BitCast);
    return ir::reinterpret(ir::address_of(place(operand)), type());
  case clang::CK_IntegralToBoolean:
  case clang::CK_FloatingToBoolean:
  case clang::CK_PointerToBoolean: return ir::convert(value(operand), type());
  case clang::CK_BitCast:
  case clang::CK_IntegralCast:
  case clang::CK_IntegralToFloating:
  case clang::CK_IntegralToPointer:
  case clang::CK_FloatingCast:
  case clang::CK_FloatingToIntegral:
    return written ? ir::cast(value(operand), type()) : ir::convert(value(operand), type());
  case clang::CK_PointerToIntegral: return as_integer(value(operand), type());
  case clang::CK_FunctionToPointerDecay: return place(operand);
  default: refuse_construct(expr);
  }
}

ir::Expr FunctionLowering::cast_place(const clang::CastExpr* expr) {
  switch (expr->getCastKind()) {
  case clang::CK_UserDefinedConversion:
  case clang::CK_ConstructorConversion: return place(expr->getSubExpr());
  case clang::CK_DerivedToBase:
  case clang::CK_UncheckedDerivedToBase:
  case clang::CK_BaseToDerived: return along_bases(expr, place(expr->getSubExpr()));
  case clang::CK_NoOp:
  case clang::CK_LValueBitCast: {
    ir::Expr object = place(expr->getSubExpr());
    const ir::Type* pointer = types_.pointer_to(expr->getType());
    const ir::Access access = ir::access_of(object);
    if (object.type == pointer->element && access.is_volatile == pointer->access.is_volatile &&
        (pointer->access.is_const || !access.is_const))
      return object;
    return ir::deref(ir::cast(ir::address_of(std::move(object)), pointer));
  }
  default: refuse_construct(expr);
  }
}

// The base of an object, or the object around a base.
ir::Expr FunctionLowering::along_bases(const clang::CastExpr* expr, ir::Expr object) {
  const bool down = expr->getCastKind() == clang::CK_BaseToDerived;
  clang::QualType derived = down ? expr->getType() : expr->getSubExpr()->getType();
  if (derived->isPointerType()) derived = derived->getPointeeType();
  const clang::CXXRecordDecl* from = derived->getAsCXXRecordDecl();
  std::int64_t offset = 0;
  for (const clang::CXXBaseSpecifier* base : expr->path()) {
    const clang::CXXRecordDecl* to = base->getType()->getAsCXXRecordDecl();
    const TypeLowering::Slot slot = types_.slot(std::exchange(from, to), to);
    offset += slot.offset;
    if (!down) object = types_.part(std::move(object), slot, base->getType());
  }
  if (!down) return object;
  return ir::reinterpret(ir::address_of(std::move(object)), types_.of(derived), -offset);
}

// Null stays null.
ir::Expr FunctionLowering::member_pointer_cast(const clang::CastExpr* expr) {
  const bool down = expr->getCastKind() == clang::CK_BaseToDerivedMemberPointer;
  const clang::QualType derived = down ? expr->getType() : expr->getSubExpr()->getType();
  const auto* from = derived->castAs<clang::MemberPointerType>()->getClass()->getAsCXXRecordDecl();
  std::int64_t offset = 0;
  for (const clang::CXXBaseSpecifier* base : expr->path()) {
    const clang::CXXRecordDecl* to = base->getType()->getAsCXXRecordDecl();
    offset += types_.slot(std::exchange(from, to), to).offset;
  }
  if (offset == 0) return value(expr->getSubExpr());
  ir::Block before;
  const ir::Expr member = ir::spill(program_, before, value(expr->getSubExpr()), "member");
  ir::Expr moved = ir::binary(down ? ir::Op::Add : ir::Op::Sub, member, ir::integer(offset));
  return ir::sequence(std::move(before),
                      ir::conditional(ir::binary(ir::Op::Equal, member, null_member_pointer()),
                                      member, std::move(moved)));
}

// Null stays null.
ir::Expr FunctionLowering::class_pointer_cast(const clang::CastExpr* expr) {
  const clang::Expr* operand = expr->getSubExpr();
  const auto* taken = dyn_cast<clang::UnaryOperator>(operand->IgnoreParenImpCasts());
  const clang::CXXRecordDecl* base = expr->getType()->getPointeeCXXRecordDecl();
  const clang::CXXRecordDecl* derived = operand->getType()->getPointeeCXXRecordDecl();
  if (expr->getCastKind() == clang::CK_BaseToDerived) std::swap(base, derived);
  const bool same_address = expr->path_size() == 1 && types_.slot(derived, base).offset == 0;
  if (same_address || expr->getCastKind() == clang::CK_UncheckedDerivedToBase ||
      isa<clang::CXXThisExpr>(operand->IgnoreParenImpCasts()) ||
      (taken != nullptr && taken->getOpcode() == clang::UO_AddrOf))
    return ir::address_of(along_bases(expr, pointee(operand)));
  ir::Block before;
  const ir::Expr pointer = ir::spill(program_, before, value(operand), "object");
  ir::Expr moved = ir::address_of(along_bases(expr, ir::deref(pointer)));
  ir::Expr null = ir::zero(moved.type);
  return ir::sequence(std::move(before),
                      ir::conditional(pointer, std::move(moved), std::move(null)));
}

} // namespace cuport::frontend
