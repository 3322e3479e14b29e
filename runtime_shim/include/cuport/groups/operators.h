// The operators that reductions and scans over a group take. `less` and `greater` pick a value.
#pragma once

namespace cooperative_groups {

#define CUPORT_GROUP_OPERATOR(name, result)                                                        \
  template <class T> struct name {                                                                 \
    __device__ T operator()(T a, T b) const { return result; }                                     \
  };

// clang-format off
CUPORT_GROUP_OPERATOR(plus, a + b)
CUPORT_GROUP_OPERATOR(less, b < a ? b : a)
CUPORT_GROUP_OPERATOR(greater, a < b ? b : a)
CUPORT_GROUP_OPERATOR(bit_and, a & b)
CUPORT_GROUP_OPERATOR(bit_or, a | b)
CUPORT_GROUP_OPERATOR(bit_xor, a ^ b)
// clang-format on

#undef CUPORT_GROUP_OPERATOR

} // namespace cooperative_groups
