// Complex numbers as pairs of floats or doubles, for host and device. Valid C and C++.
#ifndef CU_COMPLEX_H_
#define CU_COMPLEX_H_

#include <math.h>
#include <vector_functions.h>

typedef float2 cuFloatComplex;
typedef double2 cuDoubleComplex;
typedef cuFloatComplex cuComplex;

#define CUPORT_COMPLEX_FUNCTION static __inline__ __host__ __device__

// `f` ends the names of the single-precision functions.
#define CUPORT_COMPLEX(Complex, T, f)                                                              \
  CUPORT_COMPLEX_FUNCTION Complex make_##Complex(T real, T imaginary) {                            \
    return make_##T##2(real, imaginary);                                                           \
  }                                                                                                \
  CUPORT_COMPLEX_FUNCTION T cuCreal##f(Complex a) { return a.x; }                                  \
  CUPORT_COMPLEX_FUNCTION T cuCimag##f(Complex a) { return a.y; }                                  \
  CUPORT_COMPLEX_FUNCTION T cuCabs##f(Complex a) { return hypot##f(a.x, a.y); }                    \
  CUPORT_COMPLEX_FUNCTION Complex cuConj##f(Complex a) { return make_##T##2(a.x, -a.y); }          \
  CUPORT_COMPLEX_FUNCTION Complex cuCadd##f(Complex a, Complex b) {                                \
    return make_##T##2(a.x + b.x, a.y + b.y);                                                      \
  }                                                                                                \
  CUPORT_COMPLEX_FUNCTION Complex cuCsub##f(Complex a, Complex b) {                                \
    return make_##T##2(a.x - b.x, a.y - b.y);                                                      \
  }                                                                                                \
  CUPORT_COMPLEX_FUNCTION Complex cuCmul##f(Complex a, Complex b) {                                \
    return make_##T##2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);                              \
  }                                                                                                \
  CUPORT_COMPLEX_FUNCTION Complex cuCfma##f(Complex a, Complex b, Complex c) {                     \
    return make_##T##2(a.x * b.x + c.x - a.y * b.y, a.x * b.y + c.y + a.y * b.x);                  \
  }                                                                                                \
  /* Both sides are scaled first, so that the divisor's square cannot overflow. */                 \
  CUPORT_COMPLEX_FUNCTION Complex cuCdiv##f(Complex a, Complex b) {                                \
    const T scale = 1 / (fabs##f(b.x) + fabs##f(b.y));                                             \
    const Complex divisor = make_##T##2(b.x * scale, -b.y * scale);                                \
    const Complex product = cuCmul##f(make_##T##2(a.x * scale, a.y * scale), divisor);             \
    const T inverse = 1 / (divisor.x * divisor.x + divisor.y * divisor.y);                         \
    return make_##T##2(product.x * inverse, product.y * inverse);                                  \
  }

CUPORT_COMPLEX(cuFloatComplex, float, f)
CUPORT_COMPLEX(cuDoubleComplex, double, )

CUPORT_COMPLEX_FUNCTION cuComplex make_cuComplex(float real, float imaginary) {
  return make_float2(real, imaginary);
}
CUPORT_COMPLEX_FUNCTION cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex a) {
  return make_double2(a.x, a.y);
}
CUPORT_COMPLEX_FUNCTION cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex a) {
  return make_float2((float)a.x, (float)a.y);
}

#undef CUPORT_COMPLEX
#undef CUPORT_COMPLEX_FUNCTION

#endif
