#include "translator/ptx/step.h"

#include "translator/ir/effects.h"

#include <bit>
#include <cmath>

namespace cuport::ptx {
namespace {

using Kind = Operand::Kind;

ir::Expr bit_cast(ir::Expr value, const ir::Type* type) {
  return ir::builtin("as_" + ir::scalar_name(type), type, ir::list(std::move(value)),
                     ir::Effect::Pure, ir::BuiltinId::BitCast);
}

ir::Expr real_constant(const Operand& operand, const ir::Type* type) {
  const bool is_single = operand.is(Kind::Single);
  const ir::Expr bits = ir::integer(operand.value, ir::uint_type(is_single ? 32 : 64));
  if (!type->is(ir::TypeKind::Float)) return recast(bits, type);
  const double value = is_single ? std::bit_cast<float>(static_cast<std::uint32_t>(operand.value))
                                 : std::bit_cast<double>(operand.value);
  return std::isnan(value) && bits.type->bits == type->bits ? bit_cast(bits, type)
                                                            : ir::real(value, type);
}

} // namespace

const ir::Type* type_named(std::string_view name) {
  const unsigned bits = bits_of(name);
  if (name == "pred") return ir::bool_type();
  if (name == "f32" || name == "f64") return ir::float_type(bits);
  if (bits < 8 || bits > 64) throw Unknown("the type '." + std::string(name) + "'");
  return name.starts_with('s') && !name.ends_with("x2") ? ir::int_type(bits) : ir::uint_type(bits);
}

ir::Expr recast(ir::Expr value, const ir::Type* type) {
  if (value.type == type) return value;
  if (value.type->is_pointer() && type->is_pointer()) return ir::cast(std::move(value), type);
  if (value.type->is_pointer()) return recast(ir::cast(std::move(value), ir::uint_type(64)), type);
  if (type->is_pointer()) return ir::cast(recast(std::move(value), ir::uint_type(64)), type);
  if (value.type->is(ir::TypeKind::Float)) {
    const ir::Type* bits = ir::uint_type(value.type->bits);
    return recast(bit_cast(std::move(value), bits), type);
  }
  if (type->is(ir::TypeKind::Float))
    return bit_cast(recast(std::move(value), ir::uint_type(type->bits)), type);
  return ir::convert(std::move(value), type);
}

ir::Expr shared_pointer(ir::Expr address, const ir::Type* pointer) {
  return ir::cast(ir::builtin("shared_address", ir::uint_type(64),
                              ir::list(recast(std::move(address), ir::uint_type())),
                              ir::Effect::Pure, ir::BuiltinId::SharedAddress),
                  pointer);
}

ir::Expr Step::named(const Operand& operand, bool is_written) const {
  if (!operand.is(Kind::Name)) throw Unknown("'" + instruction_.opcode + "' with these operands");
  ir::Expr found = operand.selector.empty() ? registers_(operand.name, is_written) : ir::Expr();
  if (!found && !is_written) found = special_register(operand);
  if (!found) throw Unknown("the register '" + operand.name + "'");
  return found;
}

ir::Expr Step::read(const Operand& operand, const ir::Type* type) const {
  if (type->is(ir::TypeKind::Vector)) {
    if (operand.parts.size() != type->count) throw instruction_.unknown();
    std::vector<ir::Expr> elements;
    for (const Operand& part : operand.parts) elements.push_back(read(part, type->element));
    return ir::aggregate(type, std::move(elements));
  }
  if (operand.is(Kind::Vector) && operand.parts.size() == 1) return read(operand.parts[0], type);
  if (operand.is(Kind::Integer))
    return type->is(ir::TypeKind::Float) ? ir::real(static_cast<double>(operand.value), type)
                                         : ir::integer(operand.value, type);
  if (operand.is(Kind::Single) || operand.is(Kind::Double)) return real_constant(operand, type);
  ir::Expr value = recast(named(operand), type);
  if (!operand.is_negated) return value;
  if (!type->is(ir::TypeKind::Bool)) throw Unknown("the negated register '" + operand.name + "'");
  return ir::negation(std::move(value));
}

ir::Expr Step::read_or_pointer(std::size_t index, const ir::Type* type) const {
  const Operand& operand = instruction_.operand(index);
  const bool keeps =
      operand.is(Kind::Name) && type->bits == 64 && named(operand).type->is_pointer();
  return keeps ? named(operand) : read(operand, type);
}

ir::Expr Step::read_as_declared(std::size_t index) const {
  const Operand& operand = instruction_.operand(index);
  return read(operand, operand.is(Kind::Name) ? named(operand).type : ir::uint_type());
}

ir::Expr Step::read_whole(std::size_t index) const {
  Operand whole = instruction_.operand(index);
  whole.selector.clear();
  whole.is_negated = false;
  return read(whole, ir::uint_type());
}

std::int64_t Step::constant(std::size_t index) const {
  const Operand& operand = instruction_.operand(index);
  if (!operand.is(Kind::Integer))
    throw Unknown("'" + instruction_.opcode + "' with a register in place of a number");
  return operand.value;
}

const Operand& Step::brackets(std::size_t index) const {
  const Operand& operand = instruction_.operand(index);
  if (!operand.is(Kind::Address)) throw Unknown("'" + instruction_.opcode + "' with no address");
  return operand;
}

ir::Expr Step::numeric_address(std::size_t index, const ir::Type* type) const {
  const Operand& operand = brackets(index);
  ir::Expr base = read(operand.parts[0], type);
  if (operand.value == 0) return base;
  return ir::binary(ir::Op::Add, std::move(base), ir::integer(operand.value, type));
}

ir::Expr Step::shared_address(std::size_t index) const {
  return numeric_address(index, ir::uint_type());
}

ir::Expr Step::address(std::size_t index, const ir::Type* element, bool is_shared,
                       ir::Access access) const {
  const Operand& operand = brackets(index);
  const Operand& base = operand.parts[0];
  const ir::Type* pointer = ir::pointer_to(element, access);
  if (base.is(Kind::Name) && named(base).type->is_pointer()) {
    if (operand.value == 0) return ir::cast(named(base), pointer);
    const ir::Expr bytes = ir::cast(named(base), ir::pointer_to(ir::int_type(8), access));
    return ir::cast(ir::binary(ir::Op::Add, bytes, ir::integer(operand.value, ir::int_type(64))),
                    pointer);
  }
  return is_shared ? shared_pointer(shared_address(index), pointer)
                   : ir::cast(numeric_address(index, ir::uint_type(64)), pointer);
}

void Step::write(const Operand& operand, ir::Expr value) {
  if (operand.is(Kind::Sink)) {
    if (ir::may_change_something(value)) run(std::move(value));
  } else if (operand.is(Kind::Vector) || value.type->is(ir::TypeKind::Vector)) {
    if (operand.parts.size() == 1) return write(operand.parts[0], std::move(value));
    if (operand.parts.size() != value.type->count || operand.parts.empty())
      throw instruction_.unknown();
    const ir::Expr whole = value.is(ir::ExprKind::Var) ? value : keep(std::move(value), "values");
    for (unsigned i = 0; i < operand.parts.size(); ++i)
      write(operand.parts[i], ir::member(whole, i));
  } else {
    ir::Expr place = named(operand, true);
    const ir::Type* type = place.type;
    run(ir::assign(std::move(place), recast(std::move(value), type)));
  }
}

ir::Expr Step::keep(ir::Expr value, std::string name) {
  return value.value ? value
                     : ir::spill(surroundings.program, out, std::move(value), std::move(name));
}

} // namespace cuport::ptx
