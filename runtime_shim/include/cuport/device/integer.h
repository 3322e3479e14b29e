// Integer and bit intrinsics.
#pragma once

#include <cuport/device/builtin.h>
#include <vector_types.h>

CUPORT_BUILTIN(pure, "(int)popcount($0)") int __popc(unsigned);
CUPORT_BUILTIN(pure, "(int)popcount($0)") int __popcll(unsigned long long);
CUPORT_BUILTIN(pure, "clz") int __clz(int);
CUPORT_BUILTIN(pure, "(int)clz($0)") int __clzll(long long);
CUPORT_BUILTIN(pure, "first_set_bit") int __ffs(int);
CUPORT_BUILTIN(pure, "first_set_bit_long") int __ffsll(long long);
CUPORT_BUILTIN(pure, "nth_set_bit") unsigned __fns(unsigned mask, unsigned base, int offset);
CUPORT_BUILTIN(pure, "reverse_bits") unsigned __brev(unsigned);
CUPORT_BUILTIN(pure, "reverse_bits_long") unsigned long long __brevll(unsigned long long);
CUPORT_BUILTIN(pure, "permute_bytes") unsigned __byte_perm(unsigned, unsigned, unsigned selector);

__device__ inline unsigned __nv_bswap32(unsigned x) { return __byte_perm(x, 0, 0x0123); }
__device__ inline unsigned short __nv_bswap16(unsigned short x) { return __nv_bswap32(x) >> 16; }
__device__ inline unsigned long __nv_bswap64(unsigned long x) {
  return (unsigned long)__nv_bswap32(x) << 32 | __nv_bswap32(x >> 32);
}

CUPORT_BUILTIN(pure, "funnel_shift_left($0, $1, $2 & 31)")
unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift);
CUPORT_BUILTIN(pure, "funnel_shift_left($0, $1, min($2, 32u))")
unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift);
CUPORT_BUILTIN(pure, "funnel_shift_right($0, $1, $2 & 31)")
unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift);
CUPORT_BUILTIN(pure, "funnel_shift_right($0, $1, min($2, 32u))")
unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift);

// OpenCL's mul24 leaves wider operands to the device; CUDA's ignores their top bits.
CUPORT_BUILTIN(pure, "mul_low24") int __mul24(int, int);
CUPORT_BUILTIN(pure, "mul_low24_uint") unsigned __umul24(unsigned, unsigned);
CUPORT_BUILTIN(pure, "mul_hi") int __mulhi(int, int);
CUPORT_BUILTIN(pure, "mul_hi") unsigned __umulhi(unsigned, unsigned);
CUPORT_BUILTIN(pure, "mul_hi") long long __mul64hi(long long, long long);
CUPORT_BUILTIN(pure, "mul_hi")
unsigned long long __umul64hi(unsigned long long, unsigned long long);

CUPORT_BUILTIN(pure, "hadd") int __hadd(int, int);
CUPORT_BUILTIN(pure, "hadd") unsigned __uhadd(unsigned, unsigned);
CUPORT_BUILTIN(pure, "rhadd") int __rhadd(int, int);
CUPORT_BUILTIN(pure, "rhadd") unsigned __urhadd(unsigned, unsigned);
CUPORT_BUILTIN(pure, "(abs_diff($0, $1) + $2)") unsigned __sad(int, int, unsigned);
CUPORT_BUILTIN(pure, "(abs_diff($0, $1) + $2)") unsigned __usad(unsigned, unsigned, unsigned);

// Dot products of packed bytes, and of packed shorts with two of four bytes.
#define CUPORT_DOT_PRODUCTS(T, name, Bytes, Shorts)                                                \
  CUPORT_BUILTIN(pure, "dot4_" name) T __dp4a(T, T, T);                                            \
  CUPORT_BUILTIN(pure, "dot4_" name "(as_" name "($0), as_" name "($1), $2)")                      \
  T __dp4a(Bytes, Bytes, T);                                                                       \
  CUPORT_BUILTIN(pure, "dot2_" name) T __dp2a_lo(T, T, T);                                         \
  CUPORT_BUILTIN(pure, "dot2_" name "(as_" name "($0), as_" name "($1), $2)")                      \
  T __dp2a_lo(Shorts, Bytes, T);                                                                   \
  CUPORT_BUILTIN(pure, "dot2_" name "($0, $1 >> 16, $2)") T __dp2a_hi(T, T, T);                    \
  CUPORT_BUILTIN(pure, "dot2_" name "(as_" name "($0), as_" name "($1) >> 16, $2)")                \
  T __dp2a_hi(Shorts, Bytes, T);
CUPORT_DOT_PRODUCTS(int, "int", char4, short2)
CUPORT_DOT_PRODUCTS(unsigned, "uint", uchar4, ushort2)
#undef CUPORT_DOT_PRODUCTS

// The compiler's own spellings, which nvcc accepts in device code too.
CUPORT_BUILTIN(pure, "(int)popcount($0)") int __cuport_builtin_popcount(unsigned);
CUPORT_BUILTIN(pure, "(int)popcount($0)") int __cuport_builtin_popcountl(unsigned long);
CUPORT_BUILTIN(pure, "(int)popcount($0)") int __cuport_builtin_popcountll(unsigned long long);
CUPORT_BUILTIN(pure, "(int)clz($0)") int __cuport_builtin_clz(unsigned);
CUPORT_BUILTIN(pure, "(int)clz($0)") int __cuport_builtin_clzl(unsigned long);
CUPORT_BUILTIN(pure, "(int)clz($0)") int __cuport_builtin_clzll(unsigned long long);
CUPORT_BUILTIN(pure, "(first_set_bit($0) - 1)") int __cuport_builtin_ctz(unsigned);
CUPORT_BUILTIN(pure, "(first_set_bit_long($0) - 1)") int __cuport_builtin_ctzl(unsigned long);
CUPORT_BUILTIN(pure, "(first_set_bit_long($0) - 1)") int __cuport_builtin_ctzll(unsigned long long);
CUPORT_BUILTIN(pure, "first_set_bit") int __cuport_builtin_ffs(int);
CUPORT_BUILTIN(pure, "first_set_bit_long") int __cuport_builtin_ffsll(long long);
