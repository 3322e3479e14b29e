// Integer and bit intrinsics. See library.cuh.
#pragma once

#define CUPORT_EXTREMES(min, max, T)                                                               \
  CUPORT_BODY T min(T a, T b) { return a < b ? a : b; }                                            \
  CUPORT_BODY T max(T a, T b) { return a > b ? a : b; }
CUPORT_EXTREMES(min, max, int)
CUPORT_EXTREMES(min, max, unsigned)
CUPORT_EXTREMES(min, max, long)
CUPORT_EXTREMES(min, max, unsigned long)
CUPORT_EXTREMES(min, max, long long)
CUPORT_EXTREMES(min, max, unsigned long long)
CUPORT_EXTREMES(umin, umax, unsigned)
CUPORT_EXTREMES(llmin, llmax, long long)
CUPORT_EXTREMES(ullmin, ullmax, unsigned long long)
#undef CUPORT_EXTREMES

CUPORT_BODY int abs(int x) { return x < 0 ? -x : x; }
CUPORT_BODY long abs(long x) { return x < 0 ? -x : x; }
CUPORT_BODY long long abs(long long x) { return x < 0 ? -x : x; }
CUPORT_BODY long labs(long x) { return x < 0 ? -x : x; }
CUPORT_BODY long long llabs(long long x) { return x < 0 ? -x : x; }

CUPORT_BODY int __popc(unsigned x) { return __builtin_popcount(x); }
CUPORT_BODY int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
CUPORT_BODY int __clz(int x) { return x ? __builtin_clz(x) : 32; }
CUPORT_BODY int __clzll(long long x) { return x ? __builtin_clzll(x) : 64; }
CUPORT_BODY int __ffs(int x) { return __builtin_ffs(x); }
CUPORT_BODY int __ffsll(long long x) { return __builtin_ffsll(x); }
CUPORT_BODY unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
CUPORT_BODY unsigned long long __brevll(unsigned long long x) { return __builtin_bitreverse64(x); }

CUPORT_BODY unsigned __fns(unsigned mask, unsigned base, int offset) {
  if (offset == 0) return mask >> base & 1 ? base : ~0u;
  const int step = offset > 0 ? 1 : -1;
  for (unsigned bit = base; bit < 32; bit += step)
    if ((mask >> bit & 1) && (offset -= step) == 0) return bit;
  return ~0u;
}

namespace cuport_abi {

CUPORT_BODY Word joined(unsigned low, unsigned high) { return (Word)high << 32 | low; }

// The `count` narrow numbers of `a` times the bytes of `b` from `first` on.
template <class Narrow, class Byte>
CUPORT_BODY unsigned dot(unsigned a, unsigned b, int count, int first, unsigned sum) {
  for (int i = 0; i < count; ++i)
    sum += (Narrow)(a >> 32 / count * i) * (Byte)(b >> 8 * (first + i));
  return sum;
}

} // namespace cuport_abi

CUPORT_BODY unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
  unsigned result = 0;
  for (int i = 0; i < 4; ++i)
    result |= (unsigned char)(cuport_abi::joined(low, high) >> 8 * (selector >> 4 * i & 7))
              << 8 * i;
  return result;
}

CUPORT_BODY unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
  return cuport_abi::joined(low, high) << umin(shift, 32) >> 32;
}
CUPORT_BODY unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
  return cuport_abi::joined(low, high) >> umin(shift, 32);
}
CUPORT_BODY unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return __funnelshift_lc(low, high, shift % 32);
}
CUPORT_BODY unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return __funnelshift_rc(low, high, shift % 32);
}

CUPORT_BODY int __mul24(int a, int b) { return (a << 8 >> 8) * (b << 8 >> 8); }
CUPORT_BODY unsigned __umul24(unsigned a, unsigned b) { return (a & 0xFFFFFF) * (b & 0xFFFFFF); }
CUPORT_BODY int __mulhi(int a, int b) { return (long long)a * b >> 32; }
CUPORT_BODY unsigned __umulhi(unsigned a, unsigned b) { return (unsigned long long)a * b >> 32; }
CUPORT_BODY long long __mul64hi(long long a, long long b) { return (__int128)a * b >> 64; }
CUPORT_BODY unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
  return (unsigned __int128)a * b >> 64;
}

CUPORT_BODY int __hadd(int a, int b) { return ((long long)a + b) >> 1; }
CUPORT_BODY unsigned __uhadd(unsigned a, unsigned b) { return ((long long)a + b) >> 1; }
CUPORT_BODY int __rhadd(int a, int b) { return ((long long)a + b + 1) >> 1; }
CUPORT_BODY unsigned __urhadd(unsigned a, unsigned b) { return ((long long)a + b + 1) >> 1; }
CUPORT_BODY unsigned __sad(int a, int b, unsigned c) { return llabs((long long)a - b) + c; }
CUPORT_BODY unsigned __usad(unsigned a, unsigned b, unsigned c) {
  return llabs((long long)a - b) + c;
}

#define CUPORT_DOT(name, T, A, B, Narrow, Byte, count, first)                                      \
  CUPORT_BODY T name(T a, T b, T c) {                                                              \
    return cuport_abi::dot<Narrow, Byte>(a, b, count, first, c);                                   \
  }                                                                                                \
  CUPORT_BODY T name(A a, B b, T c) {                                                              \
    return name(__builtin_bit_cast(T, a), __builtin_bit_cast(T, b), c);                            \
  }
CUPORT_DOT(__dp4a, int, char4, char4, signed char, signed char, 4, 0)
CUPORT_DOT(__dp2a_lo, int, short2, char4, short, signed char, 2, 0)
CUPORT_DOT(__dp2a_hi, int, short2, char4, short, signed char, 2, 2)
CUPORT_DOT(__dp4a, unsigned, uchar4, uchar4, unsigned char, unsigned char, 4, 0)
CUPORT_DOT(__dp2a_lo, unsigned, ushort2, uchar4, unsigned short, unsigned char, 2, 0)
CUPORT_DOT(__dp2a_hi, unsigned, ushort2, uchar4, unsigned short, unsigned char, 2, 2)
#undef CUPORT_DOT
