// The four types of value that library kernels compute with, for host and device code alike.
#pragma once

#include <host_defines.h>

#define CUPORT_BOTH_SIDES __host__ __device__ inline

// Makes a kernel's template into kernels that host code can name.
#define CUPORT_INSTANCE(kernel, ...)                                                               \
  template __global__ decltype(kernel<__VA_ARGS__>) kernel<__VA_ARGS__>;
#define CUPORT_FOR_NUMBERS(X, kernel)                                                              \
  X(kernel, float) X(kernel, double) X(kernel, Complex<float>) X(kernel, Complex<double>)
#define CUPORT_EACH_NUMBER(kernel) CUPORT_FOR_NUMBERS(CUPORT_INSTANCE, kernel)
#define CUPORT_BOTH_FLAGS(kernel, T)                                                               \
  CUPORT_INSTANCE(kernel, T, false) CUPORT_INSTANCE(kernel, T, true)
#define CUPORT_EACH_NUMBER_WITH_FLAG(kernel) CUPORT_FOR_NUMBERS(CUPORT_BOTH_FLAGS, kernel)

namespace cuport {

// Laid out as cuComplex and cuDoubleComplex are. For all four types, T{} is zero and T{1} is one.
template <class R> struct alignas(2 * sizeof(R)) Complex {
  R re, im;
};

template <class T> struct Parts {
  using Real = T;
};
template <class R> struct Parts<Complex<R>> {
  using Real = R;
};
template <class T> using RealOf = typename Parts<T>::Real;

template <class R> CUPORT_BOTH_SIDES R real_part(R x) { return x; }
template <class R> CUPORT_BOTH_SIDES R real_part(Complex<R> x) { return x.re; }
template <class R> CUPORT_BOTH_SIDES R imaginary_part(R) { return 0; }
template <class R> CUPORT_BOTH_SIDES R imaginary_part(Complex<R> x) { return x.im; }
template <class R> CUPORT_BOTH_SIDES bool is_zero(R x) { return x == 0; }
template <class R> CUPORT_BOTH_SIDES bool is_zero(Complex<R> x) { return x.re == 0 && x.im == 0; }

template <class R> CUPORT_BOTH_SIDES R conjugate_if(bool, R x) { return x; }
template <class R> CUPORT_BOTH_SIDES Complex<R> conjugate_if(bool conjugates, Complex<R> x) {
  return {x.re, conjugates ? -x.im : x.im};
}
template <class T> CUPORT_BOTH_SIDES T conjugate(T x) { return conjugate_if(true, x); }

template <class R> CUPORT_BOTH_SIDES Complex<R> operator+(Complex<R> a, Complex<R> b) {
  return {a.re + b.re, a.im + b.im};
}
template <class R> CUPORT_BOTH_SIDES Complex<R> operator-(Complex<R> a, Complex<R> b) {
  return {a.re - b.re, a.im - b.im};
}
template <class R> CUPORT_BOTH_SIDES Complex<R> operator*(Complex<R> a, Complex<R> b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}
// Smith's method, in which no square can overflow.
template <class R> CUPORT_BOTH_SIDES Complex<R> operator/(Complex<R> a, Complex<R> b) {
  if ((b.re < 0 ? -b.re : b.re) >= (b.im < 0 ? -b.im : b.im)) {
    const R ratio = b.im / b.re, size = b.re + b.im * ratio;
    return {(a.re + a.im * ratio) / size, (a.im - a.re * ratio) / size};
  }
  const R ratio = b.re / b.im, size = b.re * ratio + b.im;
  return {(a.re * ratio + a.im) / size, (a.im * ratio - a.re) / size};
}

} // namespace cuport
