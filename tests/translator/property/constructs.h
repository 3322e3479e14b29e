// Random statements that use one corner of C++ each, as patterns for Dice::expand. common.cuh has
// their types. None of them waits for another thread.
#pragma once

#include "tests/translator/property/expressions.h"

namespace cuport::property {

std::string construct(Dice& dice);

} // namespace cuport::property
