// Compute capabilities, as the values of __CUDA_ARCH__.
#pragma once

namespace cuport::module {

constexpr unsigned kDefaultArchitecture = 750;
constexpr unsigned kHighestArchitecture = 900;

} // namespace cuport::module
