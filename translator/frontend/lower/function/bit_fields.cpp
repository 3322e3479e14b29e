// OpenCL C has no bit-fields, so they are shifted and masked by hand.
#include "translator/frontend/lower/function/function_lowering.h"

namespace cuport::frontend {

FunctionLowering::BitField
FunctionLowering::bit_field(ir::Expr object, const clang::FieldDecl* field, ir::Block& out) {
  const std::uint64_t first = unit_.context.getFieldOffset(field);
  const unsigned width = field->getBitWidthValue(unit_.context);
  if (is_int128(field->getType()))
    refuse(field->getLocation(), "type",
           "bit-field '" + source_name(field) + "' has a type of 128 bits; use shifts and masks");
  unsigned bits = 8;
  while (bits <= 64 && first % bits + width > bits) bits *= 2;
  if (bits / 8 > ir::alignment_of(object.type))
    refuse(field->getLocation(), "type",
           "bit-field '" + source_name(field) + "' straddles words; do not pack its struct");
  ir::Expr unit = ir::reinterpret(ir::address_of(std::move(object)), ir::uint_type(bits),
                                  static_cast<std::int64_t>(first / bits * bits / 8));
  return {ir::pin(program_, out, std::move(unit)), static_cast<unsigned>(first % bits), width,
          types_.of(field->getType())};
}

FunctionLowering::BitField FunctionLowering::bit_field(const clang::Expr* expr, ir::Block& out) {
  expr = without_wrappers(expr);
  if (const auto* reference = dyn_cast<clang::DeclRefExpr>(expr))
    return bit_field(cast<clang::BindingDecl>(reference->getDecl())->getBinding(), out);
  if (const auto* pair = dyn_cast<clang::BinaryOperator>(expr); pair && pair->isCommaOp()) {
    discard(pair->getLHS(), out);
    return bit_field(pair->getRHS(), out);
  }
  const auto* member = dyn_cast<clang::MemberExpr>(expr);
  if (member == nullptr) refuse_construct(expr);
  return bit_field(owner(member), cast<clang::FieldDecl>(member->getMemberDecl()), out);
}

ir::Expr FunctionLowering::load_bits(const BitField& field) {
  const unsigned bits = std::max(32U, field.unit.type->bits);
  ir::Expr top = ir::binary(ir::Op::Shl, ir::cast(field.unit, ir::uint_type(bits)),
                            ir::integer(bits - field.shift - field.width));
  if (field.type->is_signed) top = ir::cast(std::move(top), ir::int_type(bits));
  return ir::convert(ir::binary(ir::Op::Shr, std::move(top), ir::integer(bits - field.width)),
                     field.type);
}

ir::Stmt FunctionLowering::store_bits(const BitField& field, ir::Expr value) {
  const ir::Type* word = ir::uint_type(std::max(32U, field.unit.type->bits));
  const auto mask =
      static_cast<std::int64_t>(~std::uint64_t{0} >> (64 - field.width) << field.shift);
  ir::Expr placed =
      ir::binary(ir::Op::Shl, ir::cast(ir::convert(std::move(value), field.type), word),
                 ir::integer(field.shift));
  return ir::evaluate(ir::assign(
      field.unit,
      ir::binary(ir::Op::BitOr, ir::binary(ir::Op::BitAnd, field.unit, ir::integer(~mask, word)),
                 ir::binary(ir::Op::BitAnd, std::move(placed), ir::integer(mask, word)))));
}

// `target op= operand`, which is worked out in the type `worked`; plain assignment if `op` is None.
ir::Expr FunctionLowering::change_bits(const clang::Expr* target, ir::Op op, const ir::Type* worked,
                                       ir::Expr operand, bool yields_old) {
  ir::Block out;
  operand = ir::spill(program_, out, std::move(operand));
  if (const auto* choice = dyn_cast<clang::ConditionalOperator>(without_wrappers(target)))
    return ir::sequence(std::move(out), conditional(choice, [&](const clang::Expr* arm) {
                          return change_bits(arm, op, worked, operand, yields_old);
                        }));
  const BitField field = bit_field(target, out);
  ir::Expr result = load_bits(field);
  if (op != ir::Op::None) operand = ir::binary(op, ir::cast(result, worked), std::move(operand));
  if (yields_old) result = ir::spill(program_, out, std::move(result), "old");
  out.push_back(store_bits(field, std::move(operand)));
  return ir::sequence(std::move(out), std::move(result));
}

} // namespace cuport::frontend
