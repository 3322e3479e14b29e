#include "translator/ir/constants.h"

#include "translator/ir/build.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>

namespace cuport::ir {
namespace {

std::uint64_t bits_of(const Expr& number) {
  if (number.value) return static_cast<std::uint64_t>(*number.value);
  const std::optional<double> known = constant_real(number.is(ExprKind::Cast) ? number[0] : number);
  if (!known) throw InternalError("a table holds something that is not a number");
  return number.type->bits == 32 ? std::bit_cast<std::uint32_t>(static_cast<float>(*known))
                                 : std::bit_cast<std::uint64_t>(*known);
}

void put_constant(const Expr& constant, std::uint64_t offset, std::vector<std::uint8_t>& bytes) {
  if (constant.is(ExprKind::Aggregate)) {
    for (unsigned i = 0; i < constant.operands.size(); ++i)
      put_constant(constant[i], offset + field_offset(constant.type, constant.field() + i), bytes);
    return;
  }
  const std::uint64_t size = size_of(constant.type);
  const std::uint64_t bits = bits_of(constant);
  bytes.resize(std::max(bytes.size(), offset + size));
  for (std::uint64_t i = 0; i < size; ++i) bytes[offset + i] = bits >> 8 * i & 0xFF;
}

Expr number_from(std::span<const std::uint8_t> bytes, const Type* type) {
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < std::min(bytes.size(), size_of(type)); ++i)
    bits |= std::uint64_t{bytes[i]} << 8 * i;
  if (type->is_integer()) return integer(static_cast<std::int64_t>(bits), type);
  const double value = type->bits == 32 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                                        : std::bit_cast<double>(bits);
  return std::isnan(value) ? Expr() : real(value, type);
}

} // namespace

std::optional<double> constant_real(const Expr& expr) {
  if (expr.value) return static_cast<double>(*expr.value);
  if (expr.is(ExprKind::Literal))
    return expr.type->bits == 32 ? std::strtof(expr.text().c_str(), nullptr)
                                 : std::strtod(expr.text().c_str(), nullptr);
  if (expr.is(ExprKind::Named)) return constant_real(expr.constant()->value);
  const auto inner = expr.op() == Op::Negate ? constant_real(expr[0]) : std::nullopt;
  return inner ? std::optional(-*inner) : std::nullopt;
}

std::vector<std::uint8_t> bytes_of(const Expr& constant) {
  std::vector<std::uint8_t> bytes;
  if (constant.is(ExprKind::String))
    bytes.assign(constant.text().begin(), constant.text().end());
  else
    put_constant(constant, 0, bytes);
  return bytes;
}

Expr constant_from(std::span<const std::uint8_t> bytes, const Type* type) {
  if (type->is_arithmetic()) return number_from(bytes, type);
  const Record* record = type->record;
  if (type->is_pointer() || (record != nullptr && record->is_union)) return {};
  std::vector<Expr> parts;
  const std::uint64_t count = record != nullptr ? record->fields.size() : type->count;
  for (unsigned i = 0; i < count && field_offset(type, i) < bytes.size(); ++i) {
    parts.push_back(constant_from(bytes.subspan(field_offset(type, i)), part_type(type, i)));
    if (!parts.back()) return {};
  }
  return aggregate(type, std::move(parts));
}

} // namespace cuport::ir
