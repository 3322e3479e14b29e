// Atomic operations, fences, hinted loads and questions about addresses. See library.cuh.
#pragma once

// A function's body: replaces `*at` by `changed`, an expression of `old`, and returns `old`.
#define CUPORT_UPDATE(at, changed)                                                                 \
  auto old = __atomic_load_n(at, __ATOMIC_RELAXED);                                                \
  while (                                                                                          \
      !__atomic_compare_exchange_n(at, &old, changed, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED))  \
    continue;                                                                                      \
  return old

#define CUPORT_SCOPES(T, name, parameters, ...)                                                    \
  CUPORT_BODY T name parameters { __VA_ARGS__; }                                                   \
  CUPORT_BODY T name##_block parameters { __VA_ARGS__; }                                           \
  CUPORT_BODY T name##_system parameters { __VA_ARGS__; }
#define CUPORT_FETCH(T, name, operation)                                                           \
  CUPORT_SCOPES(T, name, (T * at, T x), return __atomic_##operation(at, x, __ATOMIC_RELAXED))
#define CUPORT_SWAP_IF(T)                                                                          \
  CUPORT_SCOPES(                                                                                   \
      T, atomicCAS, (T * at, T expected, T x),                                                     \
      __atomic_compare_exchange_n(at, &expected, x, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);    \
      return expected)
#define CUPORT_ORDER_AND_BITS(T)                                                                   \
  CUPORT_FETCH(T, atomicMin, fetch_min)                                                            \
  CUPORT_FETCH(T, atomicMax, fetch_max)                                                            \
  CUPORT_FETCH(T, atomicAnd, fetch_and)                                                            \
  CUPORT_FETCH(T, atomicOr, fetch_or)                                                              \
  CUPORT_FETCH(T, atomicXor, fetch_xor)
#define CUPORT_INTEGER_ATOMICS(T)                                                                  \
  CUPORT_ORDER_AND_BITS(T)                                                                         \
  CUPORT_FETCH(T, atomicAdd, fetch_add)                                                            \
  CUPORT_FETCH(T, atomicExch, exchange_n)                                                          \
  CUPORT_SWAP_IF(T)

CUPORT_INTEGER_ATOMICS(int)
CUPORT_INTEGER_ATOMICS(unsigned)
CUPORT_INTEGER_ATOMICS(unsigned long long)
CUPORT_ORDER_AND_BITS(long long)
CUPORT_SWAP_IF(unsigned short)
CUPORT_FETCH(int, atomicSub, fetch_sub)
CUPORT_FETCH(unsigned, atomicSub, fetch_sub)
CUPORT_FETCH(float, atomicAdd, fetch_add)
CUPORT_FETCH(double, atomicAdd, fetch_add)
CUPORT_SCOPES(float, atomicExch, (float* at, float x),
              return __builtin_bit_cast(float, atomicExch((int*)at, __builtin_bit_cast(int, x))))
CUPORT_SCOPES(unsigned, atomicInc, (unsigned* at, unsigned limit),
              CUPORT_UPDATE(at, old < limit ? old + 1 : 0))
CUPORT_SCOPES(unsigned, atomicDec, (unsigned* at, unsigned limit),
              CUPORT_UPDATE(at, old == 0 || old > limit ? limit : old - 1))

#undef CUPORT_INTEGER_ATOMICS
#undef CUPORT_ORDER_AND_BITS
#undef CUPORT_SWAP_IF
#undef CUPORT_FETCH
#undef CUPORT_SCOPES

// Threads that communicate share one core, so only the compiler could reorder their accesses.
CUPORT_BODY void __threadfence_block() { __atomic_signal_fence(__ATOMIC_SEQ_CST); }
CUPORT_BODY void __threadfence() { __atomic_signal_fence(__ATOMIC_SEQ_CST); }
CUPORT_BODY void __threadfence_system() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }

CUPORT_BODY float __ldg(const float* at) { return *at; }
CUPORT_BODY double __ldg(const double* at) { return *at; }
CUPORT_BODY int __ldg(const int* at) { return *at; }
CUPORT_BODY int4 __ldg(const int4* at) { return *at; }
CUPORT_BODY float4 __ldg(const float4* at) { return *at; }

#define CUPORT_IS_IN(name, space)                                                                  \
  CUPORT_BODY unsigned name(const void* at) {                                                      \
    return cuport_reference_space(at, cuport_reference_self()) == cuport_abi::Space::space;        \
  }
CUPORT_IS_IN(__isGlobal, Global)
CUPORT_IS_IN(__isShared, Shared)
CUPORT_IS_IN(__isLocal, Private)
#undef CUPORT_IS_IN

CUPORT_BODY unsigned long long __cuport_address(const volatile void* at) {
  return (unsigned long long)at;
}
