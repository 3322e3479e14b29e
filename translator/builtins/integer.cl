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
  if (offset == 0) return base < 32 && (mask >> base & 1) ? base : UINT_MAX;
  const int step = offset > 0 ? 1 : -1;
  for (uint bit = base; bit < 32; bit += step) {
    if (mask >> bit & 1) offset -= step;
    if (offset == 0) return bit;
  }
  return UINT_MAX;
}

//@ reverse_bits
uint reverse_bits(uint x) {
#ifdef CUPORT_NVIDIA
  __asm__("brev.b32 %0, %0;" : "+r"(x));
  return x;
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
#else
  for (int i = 0; i < 4; ++i)
    result |= (uint)(upsample(high, low) >> (selector >> 4 * i & 7) * 8 & 0xFF) << 8 * i;
#endif
  return result;
}

//@ funnel_shift_left
// The shift is at most 32.
uint funnel_shift_left(uint low, uint high, uint shift) {
#ifdef CUPORT_NVIDIA
  __asm__("shf.l.clamp.b32 %0, %0, %1, %2;" : "+r"(low) : "r"(high), "r"(shift));
  return low;
#else
  return (uint)(upsample(high, low) << shift >> 32);
#endif
}

//@ funnel_shift_right
// The shift is at most 32.
uint funnel_shift_right(uint low, uint high, uint shift) {
#ifdef CUPORT_NVIDIA
  __asm__("shf.r.clamp.b32 %0, %0, %1, %2;" : "+r"(low) : "r"(high), "r"(shift));
  return low;
#else
  return (uint)(upsample(high, low) >> shift);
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

//@ dot4_int
int dot4_int(int a, int b, int sum) {
#if CUPORT_NVIDIA >= 61
  __asm__("dp4a.s32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
  return sum;
#else
  const int4 products = convert_int4(as_char4(a)) * convert_int4(as_char4(b));
  return (uint)sum + (products.x + products.y + products.z + products.w);
#endif
}

//@ dot4_uint
uint dot4_uint(uint a, uint b, uint sum) {
#if CUPORT_NVIDIA >= 61
  __asm__("dp4a.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
  return sum;
#else
  const uint4 products = convert_uint4(as_uchar4(a)) * convert_uint4(as_uchar4(b));
  return sum + products.x + products.y + products.z + products.w;
#endif
}

//@ dot2_int
// Two shorts times the two low bytes.
int dot2_int(int shorts, int bytes, int sum) {
#if CUPORT_NVIDIA >= 61
  __asm__("dp2a.lo.s32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(shorts), "r"(bytes));
  return sum;
#else
  const int2 products = convert_int2(as_short2(shorts)) * convert_int2(as_char4(bytes).xy);
  return (uint)sum + (products.x + products.y);
#endif
}

//@ dot2_uint
// Two shorts times the two low bytes.
uint dot2_uint(uint shorts, uint bytes, uint sum) {
#if CUPORT_NVIDIA >= 61
  __asm__("dp2a.lo.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(shorts), "r"(bytes));
  return sum;
#else
  const uint2 products = convert_uint2(as_ushort2(shorts)) * convert_uint2(as_uchar4(bytes).xy);
  return sum + products.x + products.y;
#endif
}

//@ sum_of_lanes2
uint sum_of_lanes2(ushort2 lanes) { return lanes.x + lanes.y; }

//@ sum_of_lanes4
uint sum_of_lanes4(uchar4 lanes) { return lanes.x + lanes.y + lanes.z + lanes.w; }

//@ signed_average2
// Halves round away from zero.
short2 signed_average2(short2 a, short2 b) {
  return hadd(a, b) < (short2)0 ? hadd(a, b) : rhadd(a, b);
}

//@ signed_average4
// Halves round away from zero.
char4 signed_average4(char4 a, char4 b) { return hadd(a, b) < (char4)0 ? hadd(a, b) : rhadd(a, b); }
