// Arithmetic and conversions that name their rounding, the 16-bit formats, and casts of bits. See
// library.cuh.
#pragma once

// X(suffix, direction, ...) for each direction but the nearest.
#define CUPORT_DIRECTIONS(X, ...)                                                                  \
  X(_rz, cuport_abi::Direction::Zero, __VA_ARGS__)                                                 \
  X(_ru, cuport_abi::Direction::Up, __VA_ARGS__)                                                   \
  X(_rd, cuport_abi::Direction::Down, __VA_ARGS__)

#define CUPORT_DIRECTED(suffix, direction, T, name, parameters, operation, ...)                    \
  CUPORT_BODY T name##suffix parameters {                                                          \
    return cuport_reference_##T(direction, cuport_abi::Operation::operation, __VA_ARGS__);         \
  }
#define CUPORT_OPERATION(T, name, parameters, nearest, ...)                                        \
  CUPORT_BODY T name##_rn parameters {                                                             \
    _Pragma("clang fp contract(off)");                                                             \
    return nearest;                                                                                \
  }                                                                                                \
  CUPORT_DIRECTIONS(CUPORT_DIRECTED, T, name, parameters, __VA_ARGS__)
#define CUPORT_FUSED(T, name, f)                                                                   \
  CUPORT_OPERATION(T, name, (T a, T b, T c), fma##f(a, b, c), MultiplyAdd, a, b, c)
#define CUPORT_OPERATIONS(T, prefix, f)                                                            \
  CUPORT_OPERATION(T, prefix##add, (T a, T b), a + b, Add, a, b, 0)                                \
  CUPORT_OPERATION(T, prefix##sub, (T a, T b), a - b, Add, a, -b, 0)                               \
  CUPORT_OPERATION(T, prefix##mul, (T a, T b), (a * b), Multiply, a, b, 0)                         \
  CUPORT_OPERATION(T, prefix##div, (T a, T b), a / b, Divide, a, b, 0)                             \
  CUPORT_OPERATION(T, prefix##rcp, (T a), 1 / a, Divide, 1, a, 0)                                  \
  CUPORT_OPERATION(T, prefix##sqrt, (T a), sqrt##f(a), Root, a, 0, 0)                              \
  CUPORT_FUSED(T, __fma##f, f)
CUPORT_OPERATIONS(float, __f, f)
CUPORT_OPERATIONS(double, __d, )
CUPORT_FUSED(float, __fmaf_ieee, f)

#define CUPORT_TO_INTEGER(To, name, From, f)                                                       \
  CUPORT_BODY To name##_rn(From x) { return (To)rint##f(x); }                                      \
  CUPORT_BODY To name##_rz(From x) { return (To)x; }                                               \
  CUPORT_BODY To name##_ru(From x) { return (To)ceil##f(x); }                                      \
  CUPORT_BODY To name##_rd(From x) { return (To)floor##f(x); }
#define CUPORT_TO_INTEGERS(From, f)                                                                \
  CUPORT_TO_INTEGER(int, __##From##2int, From, f)                                                  \
  CUPORT_TO_INTEGER(unsigned, __##From##2uint, From, f)                                            \
  CUPORT_TO_INTEGER(long long, __##From##2ll, From, f)                                             \
  CUPORT_TO_INTEGER(unsigned long long, __##From##2ull, From, f)
CUPORT_TO_INTEGERS(float, f)
CUPORT_TO_INTEGERS(double, )

namespace cuport_abi {

CUPORT_BODY float sum_to_float(Direction direction, double a, double b) {
  return cuport_reference_sum_to_float(direction, a, b);
}
CUPORT_BODY double sum_to_double(Direction direction, double a, double b) {
  return cuport_reference_double(direction, Operation::Add, a, b, 0);
}

} // namespace cuport_abi

// Any integer is the sum of two doubles.
#define CUPORT_FROM_INTEGER(suffix, direction, To, name, From)                                     \
  CUPORT_BODY To name##suffix(From x) {                                                            \
    return cuport_abi::sum_to_##To(direction, x >> 16 << 16, x & 0xFFFF);                          \
  }
#define CUPORT_TO_REAL(To, name, From)                                                             \
  CUPORT_BODY To name##_rn(From x) { return (To)x; }                                               \
  CUPORT_DIRECTIONS(CUPORT_FROM_INTEGER, To, name, From)
CUPORT_TO_REAL(float, __int2float, int)
CUPORT_TO_REAL(float, __uint2float, unsigned)
CUPORT_TO_REAL(float, __ll2float, long long)
CUPORT_TO_REAL(float, __ull2float, unsigned long long)
CUPORT_TO_REAL(double, __ll2double, long long)
CUPORT_TO_REAL(double, __ull2double, unsigned long long)
CUPORT_BODY double __int2double_rn(int x) { return x; }
CUPORT_BODY double __uint2double_rn(unsigned x) { return x; }

#define CUPORT_FROM_DOUBLE(suffix, direction, name)                                                \
  CUPORT_BODY float name##suffix(double x) {                                                       \
    return cuport_abi::sum_to_float(direction, x, copysign(0.0, x));                               \
  }
CUPORT_DIRECTIONS(CUPORT_FROM_DOUBLE, __double2float)
CUPORT_BODY float __double2float_rn(double x) { return (float)x; }

#define CUPORT_SAME_BITS(To, name, From)                                                           \
  CUPORT_BODY To name(From x) { return __builtin_bit_cast(To, x); }
CUPORT_SAME_BITS(int, __float_as_int, float)
CUPORT_SAME_BITS(unsigned, __float_as_uint, float)
CUPORT_SAME_BITS(float, __int_as_float, int)
CUPORT_SAME_BITS(float, __uint_as_float, unsigned)
CUPORT_SAME_BITS(long long, __double_as_longlong, double)
CUPORT_SAME_BITS(double, __longlong_as_double, long long)
CUPORT_SAME_BITS(unsigned, __cuport_bits, float)
CUPORT_SAME_BITS(unsigned long long, __cuport_bits, double)
CUPORT_SAME_BITS(float, __cuport_real, unsigned)
CUPORT_SAME_BITS(double, __cuport_real, unsigned long long)
CUPORT_BODY int __double2hiint(double x) { return __double_as_longlong(x) >> 32; }
CUPORT_BODY int __double2loint(double x) { return __double_as_longlong(x); }
CUPORT_BODY double __hiloint2double(int high, int low) {
  return __longlong_as_double(cuport_abi::joined(low, high));
}

// A product of two narrow numbers is exact as a double, and adding -0 changes nothing.
#define CUPORT_NARROW_SUM(format, bits, name, first, second)                                       \
  CUPORT_BODY unsigned short format##_##name(unsigned short a, unsigned short b) {                 \
    const double x = format##_to_float(a), y = format##_to_float(b);                               \
    return cuport_reference_narrow_sum(bits, first, second);                                       \
  }                                                                                                \
  CUPORT_BODY unsigned format##_pair_##name(unsigned a, unsigned b) {                              \
    return format##_##name(a >> 16, b >> 16) << 16 | format##_##name(a, b);                        \
  }
#define CUPORT_NARROW_FORMAT(format, bits)                                                         \
  CUPORT_BODY float format##_to_float(unsigned short a) {                                          \
    return cuport_reference_widen(bits, a);                                                        \
  }                                                                                                \
  CUPORT_BODY unsigned short float_to_##format(float x) {                                          \
    return cuport_reference_narrow_sum(bits, x, -0.0);                                             \
  }                                                                                                \
  CUPORT_NARROW_SUM(format, bits, add, x, y)                                                       \
  CUPORT_NARROW_SUM(format, bits, sub, x, -y)                                                      \
  CUPORT_NARROW_SUM(format, bits, mul, (x * y), -0.0)                                              \
  CUPORT_BODY unsigned short format##_fma(unsigned short a, unsigned short b, unsigned short c) {  \
    const double product = (double)format##_to_float(a) * format##_to_float(b);                    \
    return cuport_reference_narrow_sum(bits, product, format##_to_float(c));                       \
  }                                                                                                \
  CUPORT_BODY unsigned format##_pair_fma(unsigned a, unsigned b, unsigned c) {                     \
    return format##_fma(a >> 16, b >> 16, c >> 16) << 16 | format##_fma(a, b, c);                  \
  }                                                                                                \
  CUPORT_BODY unsigned short atomic_add_##format(unsigned short* at, unsigned short term) {        \
    CUPORT_UPDATE(at, format##_add(old, term));                                                    \
  }                                                                                                \
  CUPORT_BODY unsigned atomic_add_##format##_pair(unsigned* at, unsigned term) {                   \
    const unsigned low = atomic_add_##format((unsigned short*)at, term);                           \
    return atomic_add_##format((unsigned short*)at + 1, term >> 16) << 16 | low;                   \
  }
namespace __cuport {
CUPORT_NARROW_FORMAT(half, 10)
CUPORT_NARROW_FORMAT(bfloat16, 7)
} // namespace __cuport

#undef CUPORT_NARROW_FORMAT
#undef CUPORT_NARROW_SUM
#undef CUPORT_SAME_BITS
#undef CUPORT_FROM_DOUBLE
#undef CUPORT_TO_REAL
#undef CUPORT_FROM_INTEGER
#undef CUPORT_TO_INTEGERS
#undef CUPORT_TO_INTEGER
#undef CUPORT_OPERATIONS
#undef CUPORT_FUSED
#undef CUPORT_OPERATION
#undef CUPORT_DIRECTED
#undef CUPORT_DIRECTIONS
