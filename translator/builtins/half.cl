// Half and bfloat16 numbers, held as their bits: one in a ushort, a pair in a uint.
//
// The device needs no 16-bit arithmetic. A float has more than twice their precision, so a sum or a
// product that is rounded to float first still ends up correctly rounded.

//@ half_to_float
float half_to_float(ushort bits) {
#ifdef CUPORT_NVIDIA
  float value;
  __asm__("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
  return value;
#else
  return vload_half(0, (const half*)&bits);
#endif
}

//@ float_to_half
ushort float_to_half(float value) {
  ushort bits = 0x7FFF;
#ifdef CUPORT_NVIDIA
  __asm__("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
#else
  if (!isnan(value)) vstore_half_rte(value, 0, (half*)&bits);
#endif
  return bits;
}

//@ bfloat16_to_float
float bfloat16_to_float(ushort bits) { return as_float((uint)bits << 16); }

//@ float_to_bfloat16
ushort float_to_bfloat16(float value) {
  ushort bits = 0x7FFF;
#if CUPORT_NVIDIA >= 80
  __asm__("cvt.rn.bf16.f32 %0, %1;" : "=h"(bits) : "f"(value));
#else
  if (!isnan(value)) bits = (as_uint(value) + 0x7FFF + (as_uint(value) >> 16 & 1)) >> 16;
#endif
  return bits;
}

//@ fma_to_odd
// For factors whose product is exact. An inexact result gets an odd last bit, so that rounding it
// again gives what one rounding would have.
float fma_to_odd(float a, float b, float c) {
  const float sum = fma(a, b, c), from_c = fma(-a, b, sum);
  const float error = fma(a, b, from_c - sum) + (c - from_c);
  if (!islessgreater(error, 0.0f) || (as_uint(sum) & 1)) return sum;
  return nextafter(sum, copysign(INFINITY, error));
}

//@ NARROW_ARITHMETIC NARROW_ARITHMETIC_NATIVE
// Defines one operation for single numbers and for pairs. As under nvcc, NVIDIA's assembler may
// fuse a product with a sum.
#define NARROW_ARITHMETIC_NATIVE(single, pair, instruction)                                        \
  ushort single(ushort a, ushort b) {                                                              \
    __asm__(instruction " %0, %0, %1;" : "+h"(a) : "h"(b));                                        \
    return a;                                                                                      \
  }                                                                                                \
  uint pair(uint a, uint b) {                                                                      \
    __asm__(instruction "x2 %0, %0, %1;" : "+r"(a) : "r"(b));                                      \
    return a;                                                                                      \
  }
#define NARROW_ARITHMETIC(single, pair, op, widen, narrow)                                         \
  ushort single(ushort a, ushort b) { return narrow(widen(a) op widen(b)); }                       \
  uint pair(uint a, uint b) { return upsample(single(a >> 16, b >> 16), single(a, b)); }

//@ NARROW_FMA NARROW_FMA_NATIVE
#define NARROW_FMA_NATIVE(single, pair, instruction)                                               \
  ushort single(ushort a, ushort b, ushort c) {                                                    \
    __asm__(instruction " %0, %0, %1, %2;" : "+h"(a) : "h"(b), "h"(c));                            \
    return a;                                                                                      \
  }                                                                                                \
  uint pair(uint a, uint b, uint c) {                                                              \
    __asm__(instruction "x2 %0, %0, %1, %2;" : "+r"(a) : "r"(b), "r"(c));                          \
    return a;                                                                                      \
  }
#define NARROW_FMA(single, pair, widen, narrow)                                                    \
  ushort single(ushort a, ushort b, ushort c) {                                                    \
    return narrow(fma_to_odd(widen(a), widen(b), widen(c)));                                       \
  }                                                                                                \
  uint pair(uint a, uint b, uint c) {                                                              \
    return upsample(single(a >> 16, b >> 16, c >> 16), single(a, b, c));                           \
  }

//@ half_add half_pair_add
ushort half_add(ushort a, ushort b);
uint half_pair_add(uint a, uint b);
#if CUPORT_NVIDIA >= 53
NARROW_ARITHMETIC_NATIVE(half_add, half_pair_add, "add.f16")
#else
NARROW_ARITHMETIC(half_add, half_pair_add, +, half_to_float, float_to_half)
#endif

//@ half_sub half_pair_sub
ushort half_sub(ushort a, ushort b);
uint half_pair_sub(uint a, uint b);
#if CUPORT_NVIDIA >= 53
NARROW_ARITHMETIC_NATIVE(half_sub, half_pair_sub, "sub.f16")
#else
NARROW_ARITHMETIC(half_sub, half_pair_sub, -, half_to_float, float_to_half)
#endif

//@ half_mul half_pair_mul
ushort half_mul(ushort a, ushort b);
uint half_pair_mul(uint a, uint b);
#if CUPORT_NVIDIA >= 53
NARROW_ARITHMETIC_NATIVE(half_mul, half_pair_mul, "mul.f16")
#else
NARROW_ARITHMETIC(half_mul, half_pair_mul, *, half_to_float, float_to_half)
#endif

//@ half_fma half_pair_fma
ushort half_fma(ushort a, ushort b, ushort c);
uint half_pair_fma(uint a, uint b, uint c);
#if CUPORT_NVIDIA >= 53
NARROW_FMA_NATIVE(half_fma, half_pair_fma, "fma.rn.f16")
#else
NARROW_FMA(half_fma, half_pair_fma, half_to_float, float_to_half)
#endif

//@ bfloat16_add bfloat16_pair_add
ushort bfloat16_add(ushort a, ushort b);
uint bfloat16_pair_add(uint a, uint b);
#if CUPORT_NVIDIA >= 90
NARROW_ARITHMETIC_NATIVE(bfloat16_add, bfloat16_pair_add, "add.bf16")
#else
NARROW_ARITHMETIC(bfloat16_add, bfloat16_pair_add, +, bfloat16_to_float, float_to_bfloat16)
#endif

//@ bfloat16_sub bfloat16_pair_sub
ushort bfloat16_sub(ushort a, ushort b);
uint bfloat16_pair_sub(uint a, uint b);
#if CUPORT_NVIDIA >= 90
NARROW_ARITHMETIC_NATIVE(bfloat16_sub, bfloat16_pair_sub, "sub.bf16")
#else
NARROW_ARITHMETIC(bfloat16_sub, bfloat16_pair_sub, -, bfloat16_to_float, float_to_bfloat16)
#endif

//@ bfloat16_mul bfloat16_pair_mul
ushort bfloat16_mul(ushort a, ushort b);
uint bfloat16_pair_mul(uint a, uint b);
#if CUPORT_NVIDIA >= 90
NARROW_ARITHMETIC_NATIVE(bfloat16_mul, bfloat16_pair_mul, "mul.bf16")
#else
NARROW_ARITHMETIC(bfloat16_mul, bfloat16_pair_mul, *, bfloat16_to_float, float_to_bfloat16)
#endif

//@ bfloat16_fma bfloat16_pair_fma
ushort bfloat16_fma(ushort a, ushort b, ushort c);
uint bfloat16_pair_fma(uint a, uint b, uint c);
#if CUPORT_NVIDIA >= 80
NARROW_FMA_NATIVE(bfloat16_fma, bfloat16_pair_fma, "fma.rn.bf16")
#else
NARROW_FMA(bfloat16_fma, bfloat16_pair_fma, bfloat16_to_float, float_to_bfloat16)
#endif

//@ NARROW_ATOMIC_ADD NARROW_ATOMIC_ADD_NATIVE
// The body of a function of `address` and `value`.
#define NARROW_ATOMIC_ADD_NATIVE(space, type, kind)                                                \
  __asm__ volatile("atom." space ".add.noftz." type " %0, [%1], %0;"                               \
                   : "+" kind(value)                                                               \
                   : "l"((ulong)address)                                                           \
                   : "memory");                                                                    \
  return value
#define NARROW_ATOMIC_ADD(Bits, compare_and_swap, add)                                             \
  Bits expected, seen = *address;                                                                  \
  do {                                                                                             \
    expected = seen;                                                                               \
    seen = compare_and_swap(address, expected, add(expected, value));                              \
  } while (seen != expected);                                                                      \
  return seen

//@ atomic_add_half_$S
ushort atomic_add_half_$S(volatile __$S ushort* address, ushort value) {
#if CUPORT_NVIDIA >= 70
  NARROW_ATOMIC_ADD_NATIVE(PTX_SPACE_$S, "f16", "h");
#else
  NARROW_ATOMIC_ADD(ushort, atomic_cmpxchg_ushort_$S, half_add);
#endif
}

//@ atomic_add_half_pair_$S
uint atomic_add_half_pair_$S(volatile __$S uint* address, uint value) {
#if CUPORT_NVIDIA >= 70
  NARROW_ATOMIC_ADD_NATIVE(PTX_SPACE_$S, "f16x2", "r");
#else
  NARROW_ATOMIC_ADD(uint, atomic_cmpxchg, half_pair_add);
#endif
}

//@ atomic_add_bfloat16_$S
ushort atomic_add_bfloat16_$S(volatile __$S ushort* address, ushort value) {
#if CUPORT_NVIDIA >= 90
  NARROW_ATOMIC_ADD_NATIVE(PTX_SPACE_$S, "bf16", "h");
#else
  NARROW_ATOMIC_ADD(ushort, atomic_cmpxchg_ushort_$S, bfloat16_add);
#endif
}

//@ atomic_add_bfloat16_pair_$S
uint atomic_add_bfloat16_pair_$S(volatile __$S uint* address, uint value) {
#if CUPORT_NVIDIA >= 90
  NARROW_ATOMIC_ADD_NATIVE(PTX_SPACE_$S, "bf16x2", "r");
#else
  NARROW_ATOMIC_ADD(uint, atomic_cmpxchg, bfloat16_pair_add);
#endif
}
