// Intrinsics on the 16-bit or 8-bit lanes of a word. See library.cuh.
#pragma once

namespace cuport_abi {

template <class Lane> CUPORT_BODY int saturated(int value) {
  const int most = (Lane)-1 < 0 ? (1 << (8 * sizeof(Lane) - 1)) - 1 : (Lane)-1;
  return min(max(value, (Lane)-1 < 0 ? -most - 1 : 0), most);
}

} // namespace cuport_abi

// A body. `term` is an expression of the lanes x and y, as ints, and of their `shift` in the word.
#define CUPORT_SUM_OF_LANES(T, term)                                                               \
  using Lane = T;                                                                                  \
  unsigned sum = 0;                                                                                \
  for (int shift = 0; shift < 32; shift += 8 * sizeof(Lane)) {                                     \
    const int x = (Lane)(a >> shift), y = (Lane)(b >> shift);                                      \
    sum += term;                                                                                   \
  }                                                                                                \
  return sum
#define CUPORT_IN_ITS_LANE(result) ((result) & ((1u << 8 * sizeof(Lane)) - 1)) << shift
#define CUPORT_PACKED1(name, T, result)                                                            \
  CUPORT_BODY unsigned name(unsigned a) {                                                          \
    const unsigned b = 0;                                                                          \
    CUPORT_SUM_OF_LANES(T, CUPORT_IN_ITS_LANE(result));                                            \
  }
#define CUPORT_PACKED2(name, T, result)                                                            \
  CUPORT_BODY unsigned name(unsigned a, unsigned b) {                                              \
    CUPORT_SUM_OF_LANES(T, CUPORT_IN_ITS_LANE(result));                                            \
  }
#define CUPORT_TEST(name, T, test)                                                                 \
  CUPORT_PACKED2(__vcmp##name, T, (test) ? -1 : 0)                                                 \
  CUPORT_PACKED2(__vset##name, T, (test) ? 1 : 0)

#define CUPORT_WITH_SIGN(sign, n, T)                                                               \
  CUPORT_PACKED2(__vabsdiff##sign##n, T, abs(x - y))                                               \
  CUPORT_PACKED2(__vadd##sign##s##n, T, cuport_abi::saturated<Lane>(x + y))                        \
  CUPORT_PACKED2(__vsub##sign##s##n, T, cuport_abi::saturated<Lane>(x - y))                        \
  CUPORT_PACKED2(__vmax##sign##n, T, max(x, y))                                                    \
  CUPORT_PACKED2(__vmin##sign##n, T, min(x, y))                                                    \
  CUPORT_PACKED2(__vavg##sign##n, T, (x + y + (x + y >= 0)) >> 1)                                  \
  CUPORT_TEST(ge##sign##n, T, x >= y)                                                              \
  CUPORT_TEST(gt##sign##n, T, x > y)                                                               \
  CUPORT_TEST(le##sign##n, T, x <= y)                                                              \
  CUPORT_TEST(lt##sign##n, T, x < y)                                                               \
  CUPORT_BODY unsigned __vsad##sign##n(unsigned a, unsigned b) {                                   \
    CUPORT_SUM_OF_LANES(T, abs(x - y));                                                            \
  }
#define CUPORT_PACKED(n, Signed, Unsigned)                                                         \
  CUPORT_WITH_SIGN(s, n, Signed)                                                                   \
  CUPORT_WITH_SIGN(u, n, Unsigned)                                                                 \
  CUPORT_TEST(eq##n, Unsigned, x == y)                                                             \
  CUPORT_TEST(ne##n, Unsigned, x != y)                                                             \
  CUPORT_PACKED2(__vadd##n, Unsigned, x + y)                                                       \
  CUPORT_PACKED2(__vsub##n, Unsigned, x - y)                                                       \
  CUPORT_PACKED2(__vhaddu##n, Unsigned, (x + y) / 2)                                               \
  CUPORT_PACKED1(__vabs##n, Signed, abs(x))                                                        \
  CUPORT_PACKED1(__vabsss##n, Signed, cuport_abi::saturated<Lane>(abs(x)))                         \
  CUPORT_PACKED1(__vneg##n, Signed, -x)                                                            \
  CUPORT_PACKED1(__vnegss##n, Signed, cuport_abi::saturated<Lane>(-x))
CUPORT_PACKED(2, short, unsigned short)
CUPORT_PACKED(4, signed char, unsigned char)

CUPORT_BODY unsigned __cuport_wrapping_add(unsigned a, unsigned b) { return a + b; }

#undef CUPORT_PACKED
#undef CUPORT_WITH_SIGN
#undef CUPORT_TEST
#undef CUPORT_PACKED2
#undef CUPORT_PACKED1
#undef CUPORT_IN_ITS_LANE
#undef CUPORT_SUM_OF_LANES
