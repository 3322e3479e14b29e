// Half and bfloat16 numbers, held as their bits: one in a ushort, a pair in a uint.
//
// The device needs no 16-bit arithmetic. A float has more than twice their precision, so a sum or a
// product that is rounded to float first still ends up correctly rounded.

//@ half_bits half_pair_bits
// AMD's GPUs compute in half precision, singly and in pairs.
#ifdef __AMDGCN__
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define half_bits(value) as_ushort((half)(value))
// The zero costs nothing, but is known only late. Until then the word stays whole, so the compiler
// sees that cuda_fp16.h takes it apart only to put it together again.
#define half_pair_bits(pair) (as_uint(pair) + __builtin_amdgcn_wavefrontsize() % 2)
#endif

//@ half_to_float
float half_to_float(ushort bits) {
#ifdef CUPORT_NVIDIA
  float value;
  __asm__("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
  return value;
#elif defined(half_bits)
  return as_half(bits);
#else
  return vload_half(0, (const half*)&bits);
#endif
}

//@ float_to_half
ushort float_to_half(float value) {
  ushort bits = 0x7FFF;
#ifdef CUPORT_NVIDIA
  __asm__("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
#elif defined(half_bits)
  // The compiler would round a product by adding zero to it, and so lose the sign of -0.
  if (!__builtin_constant_p(value)) __asm__("" : "+v"(value));
  if (!isnan(value)) bits = half_bits(value);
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

//@ fma_to_bfloat16
// For operands of that format. Rounding to float first can only mislead where it gives a tie, and
// an inexact sum is a tie only if the product is its larger term. Then `lost` is the exact error.
ushort fma_to_bfloat16(float a, float b, float c) {
  const float sum = fma(a, b, c), lost = c - fma(-a, b, sum);
  const uint bits = as_uint(sum);
  const uint is_odd = bits << 15, lost_outwards = ~(bits ^ as_uint(lost)); // In the top bits.
  // A NaN stays one, since its low half is zero as the operands' are.
  return (bits + 0x7FFF + (select(lost_outwards, is_odd, lost == 0) >> 31)) >> 16;
}

//@ ${format}_${name} ${format}_pair_${name}
//| format   | name | op | ptx  | since | on_amd
//| half     | add  | +  | f16  | 53    | 1
//| half     | sub  | -  | f16  | 53    | 1
//| half     | mul  | *  | f16  | 53    | 1
//| bfloat16 | add  | +  | bf16 | 90    | 0
//| bfloat16 | sub  | -  | bf16 | 90    | 0
//| bfloat16 | mul  | *  | bf16 | 90    | 0
// As under nvcc, a GPU's compiler may fuse a product with a sum.
#if CUPORT_NVIDIA >= ${since}
ushort ${format}_${name}(ushort a, ushort b) {
  __asm__("${name}.${ptx} %0, %0, %1;" : "+h"(a) : "h"(b));
  return a;
}
uint ${format}_pair_${name}(uint a, uint b) {
  __asm__("${name}.${ptx}x2 %0, %0, %1;" : "+r"(a) : "r"(b));
  return a;
}
#elif defined(half_bits) && ${on_amd}
ushort ${format}_${name}(ushort a, ushort b) { return half_bits(as_half(a) ${op} as_half(b)); }
uint ${format}_pair_${name}(uint a, uint b) {
  return half_pair_bits(as_half2(a) ${op} as_half2(b));
}
#else
ushort ${format}_${name}(ushort a, ushort b) {
  return float_to_${format}(${format}_to_float(a) ${op} ${format}_to_float(b));
}
uint ${format}_pair_${name}(uint a, uint b) {
  return upsample(${format}_${name}(a >> 16, b >> 16), ${format}_${name}(a, b));
}
#endif

//@ ${format}_fma ${format}_pair_fma
//| format   | ptx  | since | on_amd
//| half     | f16  | 53    | 1
//| bfloat16 | bf16 | 80    | 0
#if CUPORT_NVIDIA >= ${since}
ushort ${format}_fma(ushort a, ushort b, ushort c) {
  __asm__("fma.rn.${ptx} %0, %0, %1, %2;" : "+h"(a) : "h"(b), "h"(c));
  return a;
}
uint ${format}_pair_fma(uint a, uint b, uint c) {
  __asm__("fma.rn.${ptx}x2 %0, %0, %1, %2;" : "+r"(a) : "r"(b), "r"(c));
  return a;
}
#elif defined(half_bits) && ${on_amd}
ushort ${format}_fma(ushort a, ushort b, ushort c) {
  return half_bits(fma(as_half(a), as_half(b), as_half(c)));
}
uint ${format}_pair_fma(uint a, uint b, uint c) {
  return half_pair_bits(fma(as_half2(a), as_half2(b), as_half2(c)));
}
#else
ushort ${format}_fma(ushort a, ushort b, ushort c) {
  const float x = ${format}_to_float(a), y = ${format}_to_float(b), z = ${format}_to_float(c);
#ifdef __AMDGCN__
  return fma_to_bfloat16(x, y, z);
#else
  return float_to_${format}(fma_to_odd(x, y, z));
#endif
}
uint ${format}_pair_fma(uint a, uint b, uint c) {
  return upsample(${format}_fma(a >> 16, b >> 16, c >> 16), ${format}_fma(a, b, c));
}
#endif

//@ atomic_add_${format}_$S
//| format        | Bits   | swap                     | ptx    | reg | since | on_amd
//| half          | ushort | atomic_cmpxchg_ushort_$S | f16    | h   | 70    | 0
//| half_pair     | uint   | atomic_cmpxchg           | f16x2  | r   | 70    | 1
//| bfloat16      | ushort | atomic_cmpxchg_ushort_$S | bf16   | h   | 90    | 0
//| bfloat16_pair | uint   | atomic_cmpxchg           | bf16x2 | r   | 90    | 0
${Bits} atomic_add_${format}_$S(volatile __$S ${Bits}* address, ${Bits} value) {
#if CUPORT_NVIDIA >= ${since}
  __asm__ volatile("atom." PTX_SPACE_$S ".add.noftz.${ptx} %0, [%1], %0;"
                   : "+${reg}"(value)
                   : "l"((ulong)address)
                   : "memory");
  return value;
#elif defined(half_bits) && ${on_amd} && AMD_ADDS_$S(__builtin_amdgcn_global_atomic_fadd_v2f16)
  return as_uint(__builtin_amdgcn_global_atomic_fadd_v2f16((__$S half2*)address, as_half2(value)));
#else
  ${Bits} expected, seen = *address;
  do {
    expected = seen;
    seen = ${swap}(address, expected, ${format}_add(expected, value));
  } while (seen != expected);
  return seen;
#endif
}
