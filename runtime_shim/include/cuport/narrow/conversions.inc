// The named conversions of a 16-bit format, and the functions that move halves of pairs. See
// format.inc.

CUPORT_BOTH_SIDES float CUPORT_NAMED(__, 2float)(CUPORT_REAL a) { return CUPORT_WIDEN(a); }
CUPORT_BOTH_SIDES CUPORT_REAL CUPORT_NAMED(__float2, )(float a) { return CUPORT_NARROW(a); }
CUPORT_BOTH_SIDES CUPORT_REAL CUPORT_NAMED(__float2, _rn)(float a) { return CUPORT_NARROW(a); }
CUPORT_BOTH_SIDES CUPORT_REAL CUPORT_NAMED(__double2, )(double a) {
  return CUPORT_FROM_BITS(__cuport::CUPORT_NAMED(double_to_, )(a));
}

#define CUPORT_DIRECTED(name, From, round, suffix, rounding)                                       \
  CUPORT_BOTH_SIDES CUPORT_REAL CUPORT_NAMED(__##name##2, suffix)(From a) {                        \
    return CUPORT_FROM_BITS(__cuport::round(CUPORT_FRACTION_BITS, __cuport::rounding, a));         \
  }
#define CUPORT_THREE_DIRECTIONS(name, From, round)                                                 \
  CUPORT_DIRECTED(name, From, round, _rz, kToZero)                                                 \
  CUPORT_DIRECTED(name, From, round, _ru, kUpwards)                                                \
  CUPORT_DIRECTED(name, From, round, _rd, kDownwards)
#define CUPORT_TO_INTEGER(name, T, suffix, round)                                                  \
  CUPORT_BOTH_SIDES T CUPORT_NAMED(__, 2##name##suffix)(CUPORT_REAL a) {                           \
    return __cuport::saturated<T>(round(CUPORT_WIDEN(a)));                                         \
  }
#define CUPORT_INTEGER(name, T)                                                                    \
  CUPORT_BOTH_SIDES CUPORT_REAL CUPORT_NAMED(__##name##2, _rn)(T a) {                              \
    return CUPORT_FROM_BITS(__cuport::CUPORT_NAMED(integer_to_, )(a));                             \
  }                                                                                                \
  CUPORT_THREE_DIRECTIONS(name, T, narrow_integer)                                                 \
  CUPORT_TO_INTEGER(name, T, _rn, rintf)                                                           \
  CUPORT_TO_INTEGER(name, T, _rz, truncf)                                                          \
  CUPORT_TO_INTEGER(name, T, _ru, ceilf)                                                           \
  CUPORT_TO_INTEGER(name, T, _rd, floorf)

// clang-format off
CUPORT_THREE_DIRECTIONS(float, float, narrow_real<unsigned>)
CUPORT_TO_INTEGER(char, signed char, _rz, truncf)
CUPORT_TO_INTEGER(uchar, unsigned char, _rz, truncf)
CUPORT_INTEGER(short, short)
CUPORT_INTEGER(ushort, unsigned short)
CUPORT_INTEGER(int, int)
CUPORT_INTEGER(uint, unsigned)
CUPORT_INTEGER(ll, long long)
CUPORT_INTEGER(ull, unsigned long long)
// clang-format on

#undef CUPORT_INTEGER
#undef CUPORT_TO_INTEGER
#undef CUPORT_THREE_DIRECTIONS
#undef CUPORT_DIRECTED

CUPORT_BOTH_SIDES short CUPORT_NAMED(__, _as_short)(CUPORT_REAL a) { return (short)a.__x; }
CUPORT_BOTH_SIDES unsigned short CUPORT_NAMED(__, _as_ushort)(CUPORT_REAL a) { return a.__x; }
CUPORT_BOTH_SIDES CUPORT_REAL CUPORT_NAMED(__short_as_, )(short a) { return CUPORT_FROM_BITS(a); }
CUPORT_BOTH_SIDES CUPORT_REAL CUPORT_NAMED(__ushort_as_, )(unsigned short a) {
  return CUPORT_FROM_BITS(a);
}

CUPORT_BOTH_SIDES float __low2float(CUPORT_PAIR a) { return CUPORT_WIDEN(a.x); }
CUPORT_BOTH_SIDES float __high2float(CUPORT_PAIR a) { return CUPORT_WIDEN(a.y); }
CUPORT_BOTH_SIDES CUPORT_REAL CUPORT_NAMED(__low2, )(CUPORT_PAIR a) { return a.x; }
CUPORT_BOTH_SIDES CUPORT_REAL CUPORT_NAMED(__high2, )(CUPORT_PAIR a) { return a.y; }
CUPORT_BOTH_SIDES float2 CUPORT_NAMED(__, 22float2)(CUPORT_PAIR a) {
  return make_float2(CUPORT_WIDEN(a.x), CUPORT_WIDEN(a.y));
}

#define CUPORT_PAIR_OF(name, parameters, low, high)                                                \
  CUPORT_BOTH_SIDES CUPORT_PAIR name parameters { return CUPORT_PAIR(low, high); }

// clang-format off
CUPORT_PAIR_OF(CUPORT_NAMED(make_, 2), (CUPORT_REAL a, CUPORT_REAL b), a, b)
CUPORT_PAIR_OF(CUPORT_NAMED(__halves2, 2), (CUPORT_REAL a, CUPORT_REAL b), a, b)
CUPORT_PAIR_OF(CUPORT_NAMED_TWICE(__, 2, 2), (CUPORT_REAL a), a, a)
CUPORT_PAIR_OF(CUPORT_NAMED(__float2, 2_rn), (float a), CUPORT_NARROW(a), CUPORT_NARROW(a))
CUPORT_PAIR_OF(CUPORT_NAMED(__floats2, 2_rn), (float a, float b), CUPORT_NARROW(a), CUPORT_NARROW(b))
CUPORT_PAIR_OF(CUPORT_NAMED(__float22, 2_rn), (float2 a), CUPORT_NARROW(a.x), CUPORT_NARROW(a.y))
CUPORT_PAIR_OF(CUPORT_NAMED(__low2, 2), (CUPORT_PAIR a), a.x, a.x)
CUPORT_PAIR_OF(CUPORT_NAMED(__high2, 2), (CUPORT_PAIR a), a.y, a.y)
CUPORT_PAIR_OF(CUPORT_NAMED(__lows2, 2), (CUPORT_PAIR a, CUPORT_PAIR b), a.x, b.x)
CUPORT_PAIR_OF(CUPORT_NAMED(__highs2, 2), (CUPORT_PAIR a, CUPORT_PAIR b), a.y, b.y)
CUPORT_PAIR_OF(__lowhigh2highlow, (CUPORT_PAIR a), a.y, a.x)
// clang-format on

#undef CUPORT_PAIR_OF
