// Level 1: plane rotations, which CLBlast lacks. They are constructed on the host.
#include "libraries/blas/api/elementwise.h"
#include "libraries/blas/api/entry.h"

#include <cmath>

namespace cuport::blas {
namespace {

template <class T>
void rot(Call& call, int n, T* x, int incx, T* y, int incy, const T* c, const T* s) {
  if (n <= 0) return;
  const T cosine = call.load(c), sine = call.load(s);
  transform<T>(call.queue(), call.vector(x, n, incx), call.vector(y, n, incy),
               {cosine, -sine, sine, cosine});
}

template <class T> void rotg(Call& call, T* a, T* b, T* c, T* s) {
  const T first = call.load(a), second = call.load(b);
  const bool first_leads = std::abs(first) > std::abs(second);
  const T radius = std::copysign(std::hypot(first, second), first_leads ? first : second);
  const T cosine = radius == 0 ? 1 : first / radius, sine = radius == 0 ? 0 : second / radius;
  // b receives one number from which both can be recovered.
  const T code = first_leads || radius == 0 ? sine : cosine == 0 ? 1 : 1 / cosine;
  call.store(a, radius);
  call.store(b, code);
  call.store(c, cosine);
  call.store(s, sine);
}

// A modified rotation is five numbers: a flag, and a 2 x 2 matrix of which the flag implies some
// elements.
constexpr int kIdentity = -2, kWhole = -1, kUnitDiagonal = 0, kUnitCorners = 1;

template <class T> void rotm(Call& call, int n, T* x, int incx, T* y, int incy, const T* param) {
  if (n <= 0) return;
  const auto [flag, h11, h21, h12, h22] =
      call.load(reinterpret_cast<const std::array<T, 5>*>(param));
  if (flag == kIdentity) return;
  const std::array<T, 4> h = flag < 0    ? std::array<T, 4>{h11, h21, h12, h22}
                             : flag == 0 ? std::array<T, 4>{1, h21, h12, 1}
                                         : std::array<T, 4>{h11, -1, 1, h22};
  transform<T>(call.queue(), call.vector(x, n, incx), call.vector(y, n, incy), h);
}

template <class T> struct Modified {
  int flag = kWhole;
  T h11 = 0, h21 = 0, h12 = 0, h22 = 0;
  T d1 = 0, d2 = 0, x = 0;
};

// Clears y in the vector (sqrt(d1) x, sqrt(d2) y). All zeros where that is impossible.
template <class T> Modified<T> eliminate(T d1, T d2, T x, T y) {
  const T first = d1 * x * x, second = d2 * y * y;
  if (d1 < 0) return {};
  if (std::abs(first) > std::abs(second)) {
    const T h21 = -y / x, h12 = d2 * y / (d1 * x), growth = 1 - h12 * h21;
    if (growth <= 0) return {};
    return {kUnitDiagonal, 1, h21, h12, 1, d1 / growth, d2 / growth, x * growth};
  }
  if (second < 0) return {};
  const T h11 = d1 * x / (d2 * y), h22 = x / y, growth = 1 + h11 * h22;
  return {kUnitCorners, h11, -1, 1, h22, d2 / growth, d1 / growth, y * growth};
}

// Brings a weight to between 2^-24 and 2^24. Returns the factor for its row of the matrix.
template <class T> T rescale(T& weight) {
  T factor = 1;
  while (weight != 0 && std::isfinite(weight) &&
         (std::abs(weight) <= T{0x1p-24} || std::abs(weight) >= T{0x1p24})) {
    const T step = std::abs(weight) < 1 ? T{0x1p-12} : T{0x1p12};
    weight /= step * step;
    factor *= step;
  }
  return factor;
}

template <class T> void rotmg(Call& call, T* d1, T* d2, T* x1, const T* y1, T* param) {
  const T first_weight = call.load(d1), second_weight = call.load(d2), y = call.load(y1);
  if (first_weight >= 0 && second_weight * y == 0) return call.store<T>(param, kIdentity);
  Modified<T> made = eliminate(first_weight, second_weight, call.load(x1), y);
  const T upper = rescale(made.d1), lower = rescale(made.d2);
  if (upper != 1 || lower != 1) made.flag = kWhole;
  call.store<T>(param, made.flag);
  if (made.flag != kUnitDiagonal) {
    call.store(param + 1, made.h11 * upper);
    call.store(param + 4, made.h22 * lower);
  }
  if (made.flag != kUnitCorners) {
    call.store(param + 2, made.h21 * lower);
    call.store(param + 3, made.h12 * upper);
  }
  call.store(d1, made.d1);
  call.store(d2, made.d2);
  call.store(x1, made.x * upper);
}

} // namespace
} // namespace cuport::blas

CUPORT_BLAS_DEFINE(CUPORT_BLAS_ROTATIONS)
