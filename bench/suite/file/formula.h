// Works out a count of operations or bytes, such as "2 * 1024^3".
#pragma once

#include <string_view>

namespace cuport::suite {

// It has numbers, + - * / ^ and brackets. Throws std::invalid_argument.
double evaluate(std::string_view formula);

} // namespace cuport::suite
