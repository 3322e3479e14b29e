// A 16-bit format's types, and the operations on bits from which the rest is built. See format.inc.

namespace __cuport {

#ifdef __CUDA__
CUPORT_BUILTIN(pure, CUPORT_SPELLING("", "_to_float"))
float CUPORT_NAMED(, _to_float)(unsigned short);
CUPORT_BUILTIN(pure, CUPORT_SPELLING("float_to_", ""))
unsigned short CUPORT_NAMED(float_to_, )(float);
#endif

inline float CUPORT_NAMED(, _to_float)(unsigned short bits) {
  return widen_narrow(CUPORT_FRACTION_BITS, bits);
}
inline unsigned short CUPORT_NAMED(float_to_, )(float value) {
  return narrow_real<unsigned>(CUPORT_FRACTION_BITS, kToNearest, value);
}

CUPORT_BOTH_SIDES unsigned short CUPORT_NAMED(double_to_, )(double value) {
  CUPORT_ON_NVIDIA(CUPORT_FRACTION_BITS == 10 ? 70 : 90, unsigned short, ,
                   "cvt.rn." CUPORT_PTX_TYPE ".f64 %0, %1;" : "=h"(result) : "d"(value))
  return narrow_real<unsigned long long>(CUPORT_FRACTION_BITS, kToNearest, value);
}

// Goes through float where that cannot round twice.
template <class Integer>
__host__ __device__ unsigned short CUPORT_NAMED(integer_to_, )(Integer value) {
  const bool is_exact = sizeof(Integer) <= 2 || (value <= 1 << 24 && (float)value > -(1 << 24));
  return is_exact || narrow_bias(CUPORT_FRACTION_BITS) < 24
             ? CUPORT_NAMED(float_to_, )((float)value)
             : narrow_integer(CUPORT_FRACTION_BITS, kToNearest, value);
}

} // namespace __cuport

struct CUPORT_OTHER_REAL;

struct CUPORT_REAL {
  unsigned short __x;

  CUPORT_REAL() = default;
  __host__ __device__ constexpr CUPORT_REAL(CUPORT_RAW raw) : __x(raw.x) {}
  __host__ __device__ operator CUPORT_RAW() const { return CUPORT_RAW{__x}; }

  // For volatile memory. As templates, they leave the type trivially copyable.
  template <class = void>
  __host__ __device__ CUPORT_REAL(const volatile CUPORT_REAL& other) : __x(other.__x) {}
  template <class = void> __host__ __device__ void operator=(CUPORT_REAL other) volatile {
    __x = other.__x;
  }
  __host__ __device__ operator CUPORT_RAW() const volatile { return CUPORT_RAW{__x}; }

#ifdef CUPORT_CONVERSIONS
  __host__ __device__ CUPORT_REAL(float value) : __x(__cuport::CUPORT_NAMED(float_to_, )(value)) {}
  __host__ __device__ CUPORT_REAL(double value)
      : __x(__cuport::CUPORT_NAMED(double_to_, )(value)) {}
  explicit CUPORT_BOTH_SIDES CUPORT_REAL(const CUPORT_OTHER_REAL& other);
  __host__ __device__ operator float() const { return CUPORT_WIDEN(*this); }
  __host__ __device__ constexpr operator bool() const { return (__x & __cuport::kNarrowNan) != 0; }

#define CUPORT_TO_INTEGER(T)                                                                       \
  __host__ __device__ operator T() const { return __cuport::saturated<T>(CUPORT_WIDEN(*this)); }
#define CUPORT_WITH_INTEGER(T)                                                                     \
  __host__ __device__ CUPORT_REAL(T value) : __x(__cuport::CUPORT_NAMED(integer_to_, )(value)) {}  \
  CUPORT_TO_INTEGER(T)
  CUPORT_TO_INTEGER(char)
  CUPORT_TO_INTEGER(signed char)
  CUPORT_TO_INTEGER(unsigned char)
  CUPORT_WITH_INTEGER(short)
  CUPORT_WITH_INTEGER(unsigned short)
  CUPORT_WITH_INTEGER(int)
  CUPORT_WITH_INTEGER(unsigned)
  CUPORT_WITH_INTEGER(long)
  CUPORT_WITH_INTEGER(unsigned long)
  CUPORT_WITH_INTEGER(long long)
  CUPORT_WITH_INTEGER(unsigned long long)
#undef CUPORT_WITH_INTEGER
#undef CUPORT_TO_INTEGER
#endif
};

struct __align__(4) CUPORT_PAIR {
  CUPORT_REAL x, y;

  CUPORT_PAIR() = default;
  __host__ __device__ constexpr CUPORT_PAIR(CUPORT_REAL low, CUPORT_REAL high) : x(low), y(high) {}
  __host__ __device__ constexpr CUPORT_PAIR(CUPORT_PAIR_RAW raw)
      : x(CUPORT_RAW{raw.x}), y(CUPORT_RAW{raw.y}) {}
  __host__ __device__ operator CUPORT_PAIR_RAW() const { return CUPORT_PAIR_RAW{x.__x, y.__x}; }
};

namespace __cuport {

CUPORT_BOTH_SIDES unsigned pack_pair(CUPORT_PAIR pair) {
  return (unsigned)pair.y.__x << 16 | pair.x.__x;
}
CUPORT_BOTH_SIDES CUPORT_PAIR CUPORT_NAMED(unpack_, _pair)(unsigned word) {
  return CUPORT_PAIR(CUPORT_FROM_BITS(word), CUPORT_FROM_BITS(word >> 16));
}

} // namespace __cuport
