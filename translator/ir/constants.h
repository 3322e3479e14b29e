// The values of constant expressions, as numbers and as the bytes that memory would hold.
#pragma once

#include "translator/ir/program.h"

#include <span>

namespace cuport::ir {

std::optional<double> constant_real(const Expr& expr);

// Of a string, or of a number or a braced list of them. Zeros at the end may be left out.
std::vector<std::uint8_t> bytes_of(const Expr& constant);

// The other way. `bytes` may stop early, and the rest are then zero. Nothing if no constant has
// these very bytes: in a pointer, a union or a NaN.
Expr constant_from(std::span<const std::uint8_t> bytes, const Type* type);

} // namespace cuport::ir
