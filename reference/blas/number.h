// A number of any element type, in double precision.
#pragma once

#include <cmath>
#include <complex>

namespace cuport::reference::blas {

// Unlike std::complex, it does real arithmetic on real numbers, so an infinity stays one.
struct Number {
  Number(double real = 0, double imaginary = 0) : re(real), im(imaginary) {}

  Number conjugate(bool wanted = true) const { return {re, wanted ? -im : im}; }
  double size() const { return std::abs(re) + std::abs(im); } // What BLAS has for the modulus.
  double modulus() const { return std::hypot(re, im); }

  bool operator==(const Number&) const = default;
  Number operator-() const { return {-re, -im}; }
  friend Number operator+(Number x, Number y) { return {x.re + y.re, x.im + y.im}; }
  friend Number operator-(Number x, Number y) { return {x.re - y.re, x.im - y.im}; }
  friend Number operator*(Number x, Number y) {
    if (x.im == 0) return {x.re * y.re, y.im == 0 ? 0 : x.re * y.im};
    return {x.re * y.re - x.im * y.im, x.re * y.im + x.im * y.re};
  }
  friend Number operator/(Number x, Number y) {
    if (y.im == 0) return {x.re / y.re, x.im == 0 ? 0 : x.im / y.re};
    const std::complex<double> quotient = std::complex(x.re, x.im) / std::complex(y.re, y.im);
    return {quotient.real(), quotient.imag()};
  }
  void operator+=(Number other) { *this = *this + other; }
  void operator-=(Number other) { *this = *this - other; }

  double re, im;
};

} // namespace cuport::reference::blas
