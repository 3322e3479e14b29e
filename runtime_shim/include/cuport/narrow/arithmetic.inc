// The arithmetic and comparisons of a 16-bit format, for host and device. See format.inc.

// The same function on both halves of pairs.
#define CUPORT_EACH1(name, single)                                                                 \
  CUPORT_BOTH_SIDES CUPORT_PAIR name(CUPORT_PAIR a) {                                              \
    return CUPORT_PAIR(single(a.x), single(a.y));                                                  \
  }
#define CUPORT_EACH2(name, single)                                                                 \
  CUPORT_BOTH_SIDES CUPORT_PAIR name(CUPORT_PAIR a, CUPORT_PAIR b) {                               \
    return CUPORT_PAIR(single(a.x, b.x), single(a.y, b.y));                                        \
  }

// `result` is a float expression of the floats x and y.
#define CUPORT_THROUGH_FLOAT(name, pair_name, result)                                              \
  CUPORT_BOTH_SIDES CUPORT_REAL name(CUPORT_REAL a, CUPORT_REAL b) {                               \
    const float x = CUPORT_WIDEN(a), y = CUPORT_WIDEN(b);                                          \
    return CUPORT_NARROW(result);                                                                  \
  }                                                                                                \
  CUPORT_EACH2(pair_name, name)

#ifdef __CUDA__
#define CUPORT_DEVICE_PRIMITIVES(name)                                                             \
  CUPORT_BUILTIN(pure, CUPORT_SPELLING("", "_" #name))                                             \
  unsigned short CUPORT_NAMED(, _##name)(unsigned short, unsigned short);                          \
  CUPORT_BUILTIN(pure, CUPORT_SPELLING("", "_pair_" #name))                                        \
  unsigned CUPORT_NAMED(, _pair_##name)(unsigned, unsigned);
#else
#define CUPORT_DEVICE_PRIMITIVES(name)
#endif

// The forms that end in _rn are never fused, and those in _sat are clamped to [0, 1].
#define CUPORT_ARITHMETIC(name, op)                                                                \
  namespace __cuport {                                                                             \
  CUPORT_DEVICE_PRIMITIVES(name)                                                                   \
  inline unsigned short CUPORT_NAMED(, _##name)(unsigned short a, unsigned short b) {              \
    return CUPORT_NAMED(float_to_, )(CUPORT_NAMED(, _to_float)(a)                                  \
                                         op CUPORT_NAMED(, _to_float)(b));                         \
  }                                                                                                \
  inline unsigned CUPORT_NAMED(, _pair_##name)(unsigned a, unsigned b) {                           \
    return (unsigned)CUPORT_NAMED(, _##name)(a >> 16, b >> 16) << 16 |                             \
           CUPORT_NAMED(, _##name)(a & 0xFFFF, b & 0xFFFF);                                        \
  }                                                                                                \
  }                                                                                                \
  CUPORT_BOTH_SIDES CUPORT_REAL __h##name(CUPORT_REAL a, CUPORT_REAL b) {                          \
    return CUPORT_FROM_BITS(__cuport::CUPORT_NAMED(, _##name)(a.__x, b.__x));                      \
  }                                                                                                \
  CUPORT_BOTH_SIDES CUPORT_PAIR __h##name##2(CUPORT_PAIR a, CUPORT_PAIR b) {                       \
    return CUPORT_UNPACK(__cuport::CUPORT_NAMED(, _pair_##name)(CUPORT_PACK(a), CUPORT_PACK(b)));  \
  }                                                                                                \
  CUPORT_THROUGH_FLOAT(__h##name##_rn, __h##name##2_rn, x op y)                                    \
  CUPORT_THROUGH_FLOAT(__h##name##_sat, __h##name##2_sat, __cuport::within_unit(x op y))

// `portable` is a float expression of the floats x and y.
#define CUPORT_EXTREME(name, suffix, instruction, portable)                                        \
  CUPORT_BOTH_SIDES CUPORT_REAL name##suffix(CUPORT_REAL a, CUPORT_REAL b) {                       \
    CUPORT_ON_NVIDIA(80, unsigned short, CUPORT_FROM_BITS,                                         \
                     instruction CUPORT_PTX_TYPE " %0, %1, %2;" : "=h"(result) : "h"(a.__x),       \
                     "h"(b.__x))                                                                   \
    const float x = CUPORT_WIDEN(a), y = CUPORT_WIDEN(b);                                          \
    return CUPORT_NARROW(portable);                                                                \
  }                                                                                                \
  CUPORT_BOTH_SIDES CUPORT_PAIR name##2##suffix(CUPORT_PAIR a, CUPORT_PAIR b) {                    \
    CUPORT_ON_NVIDIA(80, unsigned, CUPORT_UNPACK,                                                  \
                     instruction CUPORT_PTX_TYPE                                                   \
                     "x2 %0, %1, %2;" : "=r"(result) : "r"(CUPORT_PACK(a)),                        \
                     "r"(CUPORT_PACK(b)))                                                          \
    return CUPORT_PAIR(name##suffix(a.x, b.x), name##suffix(a.y, b.y));                            \
  }

namespace __cuport {
// A quotient of narrow numbers, for rounding to one. It needs less work than a float's does.
CUPORT_BOTH_SIDES float CUPORT_NAMED(, _quotient)(float x, float y) {
#if defined(__CUDA_ARCH__) && CUPORT_FRACTION_BITS == 10
  const float inverse = __fdividef(1, y), guess = x * inverse, rest = fmaf(-y, guess, x);
  return fabsf(rest) > 0 ? fmaf(rest, inverse, guess) : guess;
#else
  CUPORT_ON_NVIDIA(70, float, , "div.full.f32 %0, %1, %2;" : "=f"(result) : "f"(x), "f"(y))
  return x / y;
#endif
}
} // namespace __cuport

// clang-format off
CUPORT_ARITHMETIC(add, +)
CUPORT_ARITHMETIC(sub, -)
CUPORT_ARITHMETIC(mul, *)
CUPORT_THROUGH_FLOAT(__hdiv, __h2div, __cuport::CUPORT_NAMED(, _quotient)(x, y))
// Of two zeros, the one with a plus sign is the larger.
CUPORT_EXTREME(__hmax, , "max.", x == 0 && y == 0 ? x + y : fmaxf(x, y))
CUPORT_EXTREME(__hmin, , "min.", x == 0 && y == 0 ? -(-x - y) : fminf(x, y))
CUPORT_EXTREME(__hmax, _nan, "max.NaN.", x != x || y != y ? x + y : CUPORT_WIDEN(__hmax(a, b)))
CUPORT_EXTREME(__hmin, _nan, "min.NaN.", x != x || y != y ? x + y : CUPORT_WIDEN(__hmin(a, b)))
// clang-format on

CUPORT_BOTH_SIDES CUPORT_REAL __hneg(CUPORT_REAL a) {
  return CUPORT_FROM_BITS(a.__x ^ __cuport::kNarrowSign);
}
CUPORT_BOTH_SIDES CUPORT_REAL __habs(CUPORT_REAL a) {
  return CUPORT_FROM_BITS(a.__x & ~__cuport::kNarrowSign);
}
CUPORT_EACH1(__hneg2, __hneg)
CUPORT_EACH1(__habs2, __habs)

CUPORT_BOTH_SIDES bool __hisnan(CUPORT_REAL a) {
  return __habs(a).__x > __cuport::narrow_infinity(CUPORT_FRACTION_BITS);
}
CUPORT_BOTH_SIDES int __hisinf(CUPORT_REAL a) {
  if (__habs(a).__x != __cuport::narrow_infinity(CUPORT_FRACTION_BITS)) return 0;
  return a.__x & __cuport::kNarrowSign ? -1 : 1;
}
CUPORT_BOTH_SIDES CUPORT_PAIR __hisnan2(CUPORT_PAIR a) {
  return CUPORT_PAIR(CUPORT_NARROW(__hisnan(a.x)), CUPORT_NARROW(__hisnan(a.y)));
}

// `holds` is an expression of the floats x and y.
#define CUPORT_COMPARISON(name, holds)                                                             \
  CUPORT_BOTH_SIDES bool __h##name(CUPORT_REAL a, CUPORT_REAL b) {                                 \
    const float x = CUPORT_WIDEN(a), y = CUPORT_WIDEN(b);                                          \
    return holds;                                                                                  \
  }                                                                                                \
  CUPORT_BOTH_SIDES CUPORT_PAIR __h##name##2(CUPORT_PAIR a, CUPORT_PAIR b) {                       \
    return CUPORT_PAIR(CUPORT_NARROW(__h##name(a.x, b.x)), CUPORT_NARROW(__h##name(a.y, b.y)));    \
  }                                                                                                \
  CUPORT_BOTH_SIDES bool __hb##name##2(CUPORT_PAIR a, CUPORT_PAIR b) {                             \
    return __h##name(a.x, b.x) && __h##name(a.y, b.y);                                             \
  }                                                                                                \
  CUPORT_BOTH_SIDES unsigned __h##name##2_mask(CUPORT_PAIR a, CUPORT_PAIR b) {                     \
    return (__h##name(a.x, b.x) ? 0xFFFFu : 0) | (__h##name(a.y, b.y) ? 0xFFFF0000u : 0);          \
  }

// clang-format off
CUPORT_COMPARISON(eq, x == y)
CUPORT_COMPARISON(ne, x < y || x > y)
CUPORT_COMPARISON(lt, x < y)
CUPORT_COMPARISON(le, x <= y)
CUPORT_COMPARISON(gt, x > y)
CUPORT_COMPARISON(ge, x >= y)
CUPORT_COMPARISON(equ, !(x < y || x > y))
CUPORT_COMPARISON(neu, x != y)
CUPORT_COMPARISON(ltu, !(x >= y))
CUPORT_COMPARISON(leu, !(x > y))
CUPORT_COMPARISON(gtu, !(x <= y))
CUPORT_COMPARISON(geu, !(x < y))
// clang-format on

#define CUPORT_BINARY_OPERATOR(T, op, function)                                                    \
  CUPORT_BOTH_SIDES T operator op(T a, T b) { return function(a, b); }                             \
  CUPORT_BOTH_SIDES T& operator op##=(T & a, T b) { return a = function(a, b); }
#define CUPORT_STEP_OPERATOR(T, op, function, one)                                                 \
  CUPORT_BOTH_SIDES T& operator op(T & a) { return a = function(a, one); }                         \
  CUPORT_BOTH_SIDES T operator op(T& a, int) {                                                     \
    const T before = a;                                                                            \
    a = function(a, one);                                                                          \
    return before;                                                                                 \
  }
// `n` is 2 for pairs, and `compare` begins the names of the comparisons.
#define CUPORT_ALL_OPERATORS(T, n, compare, one)                                                   \
  CUPORT_BINARY_OPERATOR(T, +, __hadd##n)                                                          \
  CUPORT_BINARY_OPERATOR(T, -, __hsub##n)                                                          \
  CUPORT_BINARY_OPERATOR(T, *, __hmul##n)                                                          \
  CUPORT_BINARY_OPERATOR(T, /, __h##n##div)                                                        \
  CUPORT_STEP_OPERATOR(T, ++, __hadd##n, one)                                                      \
  CUPORT_STEP_OPERATOR(T, --, __hsub##n, one)                                                      \
  CUPORT_BOTH_SIDES T operator+(T a) { return a; }                                                 \
  CUPORT_BOTH_SIDES T operator-(T a) { return __hneg##n(a); }                                      \
  CUPORT_BOTH_SIDES bool operator==(T a, T b) { return compare##eq##n(a, b); }                     \
  CUPORT_BOTH_SIDES bool operator!=(T a, T b) { return compare##neu##n(a, b); }                    \
  CUPORT_BOTH_SIDES bool operator<(T a, T b) { return compare##lt##n(a, b); }                      \
  CUPORT_BOTH_SIDES bool operator<=(T a, T b) { return compare##le##n(a, b); }                     \
  CUPORT_BOTH_SIDES bool operator>(T a, T b) { return compare##gt##n(a, b); }                      \
  CUPORT_BOTH_SIDES bool operator>=(T a, T b) { return compare##ge##n(a, b); }

#ifdef CUPORT_OPERATORS
CUPORT_ALL_OPERATORS(CUPORT_REAL, , __h, CUPORT_NARROW(1))
#endif
#ifdef CUPORT_PAIR_OPERATORS
CUPORT_ALL_OPERATORS(CUPORT_PAIR, 2, __hb, CUPORT_PAIR(CUPORT_NARROW(1), CUPORT_NARROW(1)))
#endif

#undef CUPORT_ALL_OPERATORS
#undef CUPORT_STEP_OPERATOR
#undef CUPORT_BINARY_OPERATOR
#undef CUPORT_COMPARISON
#undef CUPORT_EXTREME
#undef CUPORT_ARITHMETIC
#undef CUPORT_DEVICE_PRIMITIVES
#undef CUPORT_THROUGH_FLOAT
#undef CUPORT_EACH2
#undef CUPORT_EACH1
