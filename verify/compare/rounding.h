// Excuses the differences that rounding can make, by measuring what it does to each value.
//
// No fixed tolerance suits both a sum that cancels to nearly nothing and a value that is merely
// tiny. But the first moves when the inputs are moved in their last places, or when multiply-adds
// are not fused, and the second does not.
#pragma once

#include "verify/compare/comparison.h"

namespace cuport::compare {

void excuse_rounding(Comparison& comparison);

} // namespace cuport::compare
