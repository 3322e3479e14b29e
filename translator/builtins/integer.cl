// The integer and bit intrinsics that OpenCL C lacks.

//@ first_set_bit
// Counts from 1; 0 when no bit is set.
int first_set_bit(int x) { return 32 - clz((uint)x & -(uint)x); }

//@ first_set_bit_long
// Counts from 1; 0 when no bit is set.
int first_set_bit_long(long x) { return 64 - (int)clz((ulong)x & -(ulong)x); }

//@ nth_set_bit
// The position of the offset'th set bit from `base`, upwards or downwards; all ones if none.
uint nth_set_bit(uint mask, uint base, int offset) {
  if (base >= 32) return UINT_MAX;
  if (offset == 0) return mask >> base & 1 ? base : UINT_MAX;
  mask &= offset > 0 ? UINT_MAX << base : UINT_MAX >> (31 - base);
  for (; offset > 1 && mask != 0; --offset) mask &= mask - 1;
  for (; offset < -1 && mask != 0; ++offset) mask &= 0x7FFFFFFFu >> clz(mask);
  return 31 - clz(offset > 0 ? mask & -mask : mask);
}

//@ reverse_bits
uint reverse_bits(uint x) {
#ifdef CUPORT_NVIDIA
  __asm__("brev.b32 %0, %0;" : "+r"(x));
  return x;
#elif defined(__AMDGCN__)
  return __builtin_bitreverse32(x);
#else
  x = (x & 0x55555555u) << 1 | (x >> 1 & 0x55555555u);
  x = (x & 0x33333333u) << 2 | (x >> 2 & 0x33333333u);
  x = (x & 0x0F0F0F0Fu) << 4 | (x >> 4 & 0x0F0F0F0Fu);
  return as_uint(as_uchar4(x).wzyx);
#endif
}

//@ reverse_bits_long
ulong reverse_bits_long(ulong x) { return upsample(reverse_bits(x), reverse_bits(x >> 32)); }

//@ permute_bytes
// Each of the selector's four low nibbles picks one of the eight bytes.
uint permute_bytes(uint low, uint high, uint selector) {
  uint result = 0;
#ifdef CUPORT_NVIDIA
  __asm__("prmt.b32 %0, %1, %2, %3;" : "=r"(result) : "r"(low), "r"(high), "r"(selector & 0x7777));
#elif defined(__AMDGCN__)
  const uint spread = (selector & 0x77) | (selector & 0x7700) << 8;
  result = __builtin_amdgcn_perm(high, low, (spread | spread << 4) & 0x07070707);
#else
  for (int i = 0; i < 4; ++i)
    result |= (uint)(upsample(high, low) >> (selector >> 4 * i & 7) * 8 & 0xFF) << 8 * i;
#endif
  return result;
}

//@ funnel_shift_${way}
//| way   | instruction | shifted
//| left  | shf.l       | << shift >> 32
//| right | shf.r       | >> shift
// The shift is at most 32.
uint funnel_shift_${way}(uint low, uint high, uint shift) {
#ifdef CUPORT_NVIDIA
  __asm__("${instruction}.clamp.b32 %0, %0, %1, %2;" : "+r"(low) : "r"(high), "r"(shift));
  return low;
#else
  return (uint)(upsample(high, low) ${shifted});
#endif
}

//@ mul_low24
int mul_low24(int a, int b) {
#ifdef CUPORT_NVIDIA
  return mul24(a, b);
#else
  return (uint)((int)((uint)a << 8) >> 8) * (uint)((int)((uint)b << 8) >> 8);
#endif
}

//@ mul_low24_uint
uint mul_low24_uint(uint a, uint b) { return (a & 0xFFFFFF) * (b & 0xFFFFFF); }

//@ dot4_${T}
//| T    | Byte  | ptx | amd   | total
//| int  | char  | s32 | sdot4 | (uint)sum + (products.x + products.y + products.z + products.w)
//| uint | uchar | u32 | udot4 | sum + products.x + products.y + products.z + products.w
${T} dot4_${T}(${T} a, ${T} b, ${T} sum) {
#if CUPORT_NVIDIA >= 61
  __asm__("dp4a.${ptx}.${ptx} %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
  return sum;
#elif AMD_HAS(__builtin_amdgcn_${amd})
  return __builtin_amdgcn_${amd}(a, b, sum, false);
#elif AMD_HAS(__builtin_amdgcn_sudot4)
  return __builtin_amdgcn_sudot4((${T})-1 < 0, a, (${T})-1 < 0, b, sum, false);
#else
  const ${T}4 products = convert_${T}4(as_${Byte}4(a)) * convert_${T}4(as_${Byte}4(b));
  return ${total};
#endif
}

//@ dot2_${T}
//| T    | Short  | Byte  | ptx | total
//| int  | short  | char  | s32 | (uint)sum + (products.x + products.y)
//| uint | ushort | uchar | u32 | sum + products.x + products.y
// Two shorts times the two low bytes.
${T} dot2_${T}(${T} shorts, ${T} bytes, ${T} sum) {
#if CUPORT_NVIDIA >= 61
  __asm__("dp2a.lo.${ptx}.${ptx} %0, %1, %2, %0;" : "+r"(sum) : "r"(shorts), "r"(bytes));
  return sum;
#else
  const ${T}2 products = convert_${T}2(as_${Short}2(shorts)) * convert_${T}2(as_${Byte}4(bytes).xy);
  return ${total};
#endif
}

//@ sum_of_lanes2
uint sum_of_lanes2(ushort2 lanes) { return lanes.x + lanes.y; }

//@ signed_average2
// Halves round away from zero.
short2 signed_average2(short2 a, short2 b) {
  return hadd(a, b) < (short2)0 ? hadd(a, b) : rhadd(a, b);
}
