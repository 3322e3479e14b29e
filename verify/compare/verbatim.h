// Floating-point values that are really bits: an index kept in a float array, or a plain copy.
//
// No tolerance suits those. Small integers look like subnormal numbers, negative ones like NaNs and
// large ones like close neighbours. So a value that no arithmetic can have made must be equal, and
// one that shares its array with computed ones needs evidence that it is one of them.
#pragma once

#include "verify/compare/comparison.h"

namespace cuport::compare {

// No floating-point arithmetic leads to the field.
inline bool is_verbatim(const Scalar& scalar) {
  using module::Use;
  return scalar.format.kind == module::TypeKind::Float && scalar.guesses == 0 &&
         scalar.has(Use::kCopied | Use::kFromInteger) && !scalar.has(Use::kComputed);
}

// Of two values that agree within the tolerance: whether that may be because they are no numbers.
bool may_be_bits(const Rule& rule, const Scalar& scalar, std::uint64_t expected, std::uint64_t got);

// Of the open values that agree within the tolerance, accepts those that cannot be copies, since
// the launch's memory did not hold them before.
void accept_new_values(Comparison& comparison);

} // namespace cuport::compare
