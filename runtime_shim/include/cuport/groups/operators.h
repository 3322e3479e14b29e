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

namespace __cuport {

// What combining values of type T gives.
template <class T, class Operator>
using Combined = typename std::decay<decltype((*(Operator*)0)(*(T*)0, *(T*)0))>::type;

// Applies the operator to a cuda::atomic or a cuda::atomic_ref, and returns what that held. The
// empty braces are memory_order_relaxed, which this header can then do without naming.
template <class Atomic, class T, class Operator>
__device__ T update(Atomic& target, T value, Operator combine) {
  auto seen = target.load({});
  while (!target.compare_exchange_weak(seen, combine(seen, value), {})) continue;
  return seen;
}

#define CUPORT_GROUP_UPDATE(name, operation)                                                       \
  template <class Atomic, class T, class U>                                                        \
  __device__ T update(Atomic& target, T value, cooperative_groups::name<U>) {                      \
    return target.operation(value, {});                                                            \
  }
CUPORT_GROUP_UPDATE(plus, fetch_add)
CUPORT_GROUP_UPDATE(less, fetch_min)
CUPORT_GROUP_UPDATE(greater, fetch_max)
CUPORT_GROUP_UPDATE(bit_and, fetch_and)
CUPORT_GROUP_UPDATE(bit_or, fetch_or)
CUPORT_GROUP_UPDATE(bit_xor, fetch_xor)
#undef CUPORT_GROUP_UPDATE

} // namespace __cuport
