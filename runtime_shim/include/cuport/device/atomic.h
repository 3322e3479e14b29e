// Atomic operations and memory fences.
//
// The _block forms are the plain ones, whose scope is the device.
#pragma once

#include <cuport/device/builtin.h>
#include <vector_types.h>

#define CUPORT_ATOMIC_SCOPES(name, id, spelling, operands, T, ...)                                 \
  CUPORT_BUILTIN(atomic id, spelling) T name(T*, __VA_ARGS__);                                     \
  CUPORT_BUILTIN(atomic id, spelling) T name##_block(T*, __VA_ARGS__);                             \
  CUPORT_BUILTIN(atomic id, "system_scope_$S(" spelling ")" operands)                              \
  T name##_system(T*, __VA_ARGS__);

#define CUPORT_ATOMIC(name, id, spelling, T)                                                       \
  CUPORT_ATOMIC_SCOPES(name, id, spelling, "($0, $1)", T, T)

#define CUPORT_INTEGER_ATOMIC(name, id, operation)                                                 \
  CUPORT_ATOMIC(name, id, "atomic_" operation, int)                                                \
  CUPORT_ATOMIC(name, id, "atomic_" operation, unsigned)                                           \
  CUPORT_ATOMIC(name, id, "atom_" operation, unsigned long long)

CUPORT_INTEGER_ATOMIC(atomicAdd, count, "add")
CUPORT_ATOMIC(atomicAdd, add_real, "atomic_add_float_$S", float)
CUPORT_ATOMIC(atomicAdd, add_real, "atomic_add_double_$S", double)
CUPORT_ATOMIC(atomicSub, count, "atomic_sub", int)
CUPORT_ATOMIC(atomicSub, count, "atomic_sub", unsigned)
CUPORT_INTEGER_ATOMIC(atomicExch, exchange, "xchg")
CUPORT_ATOMIC(atomicExch, exchange, "atomic_xchg", float)
CUPORT_INTEGER_ATOMIC(atomicMin, other, "min")
CUPORT_ATOMIC(atomicMin, other, "atom_min", long long)
CUPORT_INTEGER_ATOMIC(atomicMax, other, "max")
CUPORT_ATOMIC(atomicMax, other, "atom_max", long long)
CUPORT_INTEGER_ATOMIC(atomicAnd, other, "and")
CUPORT_ATOMIC(atomicAnd, other, "atom_and", long long)
CUPORT_INTEGER_ATOMIC(atomicOr, other, "or")
CUPORT_ATOMIC(atomicOr, other, "atom_or", long long)
CUPORT_INTEGER_ATOMIC(atomicXor, other, "xor")
CUPORT_ATOMIC(atomicXor, other, "atom_xor", long long)
CUPORT_ATOMIC(atomicInc, count, "atomic_inc_wrap_$S", unsigned)
CUPORT_ATOMIC(atomicDec, count, "atomic_dec_wrap_$S", unsigned)

#define CUPORT_COMPARE_AND_SWAP(spelling, T)                                                       \
  CUPORT_ATOMIC_SCOPES(atomicCAS, compare_exchange, spelling, "($0, $1, $2)", T, T, T)
CUPORT_COMPARE_AND_SWAP("atomic_cmpxchg", int)
CUPORT_COMPARE_AND_SWAP("atomic_cmpxchg", unsigned)
CUPORT_COMPARE_AND_SWAP("atom_cmpxchg", unsigned long long)
CUPORT_COMPARE_AND_SWAP("atomic_cmpxchg_ushort_$S", unsigned short)

// Each component is added atomically, but not the vector as a whole. These are templates so that a
// program's own overloads win.
#if __CUDA_ARCH_LIST__ >= 900
#define CUPORT_VECTOR_ADDS(name)                                                                   \
  template <class = void> __device__ float2 name(float2* sum, float2 value) {                      \
    return {name((float*)sum, value.x), name((float*)sum + 1, value.y)};                           \
  }                                                                                                \
  template <class = void> __device__ float4 name(float4* sum, float4 value) {                      \
    return {name((float*)sum, value.x), name((float*)sum + 1, value.y),                            \
            name((float*)sum + 2, value.z), name((float*)sum + 3, value.w)};                       \
  }
CUPORT_VECTOR_ADDS(atomicAdd)
CUPORT_VECTOR_ADDS(atomicAdd_block)
CUPORT_VECTOR_ADDS(atomicAdd_system)
#undef CUPORT_VECTOR_ADDS
#endif

CUPORT_BUILTIN(fence, "fence_block()") void __threadfence_block();
CUPORT_BUILTIN(fence, "fence_device()") void __threadfence();
CUPORT_BUILTIN(fence, "fence_system()") void __threadfence_system();

#undef CUPORT_COMPARE_AND_SWAP
#undef CUPORT_INTEGER_ATOMIC
#undef CUPORT_ATOMIC
#undef CUPORT_ATOMIC_SCOPES
