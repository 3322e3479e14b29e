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
#ifdef __AMDGCN__
  __asm__("" : "+v"(value)); // Or a product would be fused with the rounding, and -0 become +0.
#endif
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

//@ ${format}_${name} ${format}_pair_${name}
//| format   | name | op | ptx  | since
//| half     | add  | +  | f16  | 53
//| half     | sub  | -  | f16  | 53
//| half     | mul  | *  | f16  | 53
//| bfloat16 | add  | +  | bf16 | 90
//| bfloat16 | sub  | -  | bf16 | 90
//| bfloat16 | mul  | *  | bf16 | 90
// As under nvcc, NVIDIA's assembler may fuse a product with a sum.
#if CUPORT_NVIDIA >= ${since}
ushort ${format}_${name}(ushort a, ushort b) {
  __asm__("${name}.${ptx} %0, %0, %1;" : "+h"(a) : "h"(b));
  return a;
}
uint ${format}_pair_${name}(uint a, uint b) {
  __asm__("${name}.${ptx}x2 %0, %0, %1;" : "+r"(a) : "r"(b));
  return a;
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
//| format   | ptx  | since
//| half     | f16  | 53
//| bfloat16 | bf16 | 80
#if CUPORT_NVIDIA >= ${since}
ushort ${format}_fma(ushort a, ushort b, ushort c) {
  __asm__("fma.rn.${ptx} %0, %0, %1, %2;" : "+h"(a) : "h"(b), "h"(c));
  return a;
}
uint ${format}_pair_fma(uint a, uint b, uint c) {
  __asm__("fma.rn.${ptx}x2 %0, %0, %1, %2;" : "+r"(a) : "r"(b), "r"(c));
  return a;
}
#else
ushort ${format}_fma(ushort a, ushort b, ushort c) {
  return float_to_${format}(
      fma_to_odd(${format}_to_float(a), ${format}_to_float(b), ${format}_to_float(c)));
}
uint ${format}_pair_fma(uint a, uint b, uint c) {
  return upsample(${format}_fma(a >> 16, b >> 16, c >> 16), ${format}_fma(a, b, c));
}
#endif

//@ atomic_add_${format}_$S
//| format        | Bits   | swap                     | ptx    | reg | since
//| half          | ushort | atomic_cmpxchg_ushort_$S | f16    | h   | 70
//| half_pair     | uint   | atomic_cmpxchg           | f16x2  | r   | 70
//| bfloat16      | ushort | atomic_cmpxchg_ushort_$S | bf16   | h   | 90
//| bfloat16_pair | uint   | atomic_cmpxchg           | bf16x2 | r   | 90
${Bits} atomic_add_${format}_$S(volatile __$S ${Bits}* address, ${Bits} value) {
#if CUPORT_NVIDIA >= ${since}
  __asm__ volatile("atom." PTX_SPACE_$S ".add.noftz.${ptx} %0, [%1], %0;"
                   : "+${reg}"(value)
                   : "l"((ulong)address)
                   : "memory");
  return value;
#else
  ${Bits} expected, seen = *address;
  do {
    expected = seen;
    seen = ${swap}(address, expected, ${format}_add(expected, value));
  } while (seen != expected);
  return seen;
#endif
}
