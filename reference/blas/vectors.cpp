// Level 1. A length of zero or less is no error here.
#include "reference/blas/operands.h"

#include <cmath>
#include <functional>

namespace cuport::reference::blas {
namespace {

// Routines of one vector take a step that is not positive for an empty one.
Vector only_vector(const Operands& in) {
  return in.vector("x", in.integer("incx") > 0 ? in.integer("n") : 0);
}

template <class Better> void find_extreme(Operands& in) {
  const Vector x = only_vector(in);
  Index best = 0;
  for (Index i = 1; i < x.size; ++i)
    if (Better()(x[i].size(), x[best].size())) best = i;
  in.scalars("result").set(0, x.size > 0 ? best + 1 : 0);
}

void asum(Operands& in) {
  const Vector x = only_vector(in);
  double sum = 0;
  for (Index i = 0; i < x.size; ++i) sum += x[i].size();
  in.scalars("result").set(0, sum);
}

void nrm2(Operands& in) {
  const Vector x = only_vector(in);
  long double sum = 0; // No square overflows in it.
  for (Index i = 0; i < x.size; ++i)
    for (const long double part : {x[i].re, x[i].im}) sum += part * part;
  in.scalars("result").set(0, static_cast<double>(std::sqrt(sum)));
}

void scal(Operands& in) {
  const Vector x = only_vector(in);
  const Number alpha = x.size > 0 ? in.scalar("alpha") : 0;
  for (Index i = 0; i < x.size; ++i) x.set(i, alpha * x[i]);
}

template <class Action> void each_pair(const Operands& in, const Action& action) {
  const Vector x = in.vector("x", in.integer("n")), y = in.vector("y", x.size);
  for (Index i = 0; i < x.size; ++i) action(x, y, i);
}

void dot(Operands& in) {
  Number sum;
  const bool conjugates = in.conjugates();
  each_pair(in, [&](const Vector& x, const Vector& y, Index i) {
    sum += x[i].conjugate(conjugates) * y[i];
  });
  in.scalars("result").set(0, sum);
}

void axpy(Operands& in) {
  const Number alpha = in.integer("n") > 0 ? in.scalar("alpha") : 0;
  if (alpha != 0)
    each_pair(in,
              [&](const Vector& x, const Vector& y, Index i) { y.set(i, alpha * x[i] + y[i]); });
}

void copy(Operands& in) {
  each_pair(in, [](const Vector& x, const Vector& y, Index i) { y.set(i, x[i]); });
}

void swap(Operands& in) {
  each_pair(in, [](const Vector& x, const Vector& y, Index i) {
    const Number first = x[i];
    x.set(i, y[i]);
    y.set(i, first);
  });
}

void rotate(const Operands& in, Number h11, Number h12, Number h21, Number h22) {
  each_pair(in, [&](const Vector& x, const Vector& y, Index i) {
    const Number first = x[i], second = y[i];
    x.set(i, h11 * first + h12 * second);
    y.set(i, h21 * first + h22 * second);
  });
}

void rot(Operands& in) {
  if (in.integer("n") > 0)
    rotate(in, in.scalar("c").re, in.scalar("s"), -in.scalar("s").conjugate(), in.scalar("c").re);
}

// The parameters are a flag, and the matrix by columns. The flag says which elements are implied.
void rotm(Operands& in) {
  if (in.integer("n") <= 0) return;
  const Numbers h = in.scalars("param");
  if (h[0] == 0)
    rotate(in, 1, h[3], h[2], 1);
  else if (h[0].re > 0)
    rotate(in, h[1], 1, -1, h[4]);
  else if (h[0] != -2)
    rotate(in, h[1], h[3], h[2], h[4]);
}

void complex_rotg(Operands& in) {
  const Number a = in.scalar("a"), b = in.scalar("b"), phase = a / a.modulus();
  const double r = std::hypot(a.modulus(), b.modulus());
  in.scalars("a").set(0, a == 0 ? b : phase * r);
  in.scalars("c").set(0, a == 0 ? 0 : a.modulus() / r);
  in.scalars("s").set(0, a == 0 ? 1 : phase * b.conjugate() / r);
}

void rotg(Operands& in) {
  if (in.scalars("a").is_complex()) return complex_rotg(in);
  const double a = in.scalar("a").re, b = in.scalar("b").re;
  double r = 0, c = 1, s = 0, z = 0;
  if (a != 0 || b != 0) {
    const bool a_is_larger = std::abs(a) > std::abs(b);
    r = std::copysign(std::hypot(a, b), a_is_larger ? a : b);
    c = a / r;
    s = b / r;
    z = a_is_larger ? s : c != 0 ? 1 / c : 1;
  }
  for (const auto& [name, value] : {std::pair{"a", r}, {"b", z}, {"c", c}, {"s", s}})
    in.scalars(name).set(0, value);
}

void rotmg(Operands& in) {
  double d[2] = {in.scalar("d1").re, in.scalar("d2").re}, x = in.scalar("x1").re;
  const double y = in.scalar("y1").re, p = d[0] * x, q = d[1] * y;
  const Numbers param = in.scalars("param");
  if (d[0] >= 0 && q == 0) return param.set(0, -2);

  double flag = -1, h[2][2] = {}, growth = 0;
  if (d[0] >= 0 && std::abs(p * x) > std::abs(q * y)) {
    flag = 0, h[0][0] = h[1][1] = 1, h[0][1] = q / p, h[1][0] = -y / x;
    growth = 1 + q * y / (p * x);
  } else if (d[0] >= 0 && q * y >= 0) {
    flag = 1, h[0][1] = 1, h[1][0] = -1, h[0][0] = p / q, h[1][1] = x / y;
    growth = 1 + p * x / (q * y);
    std::swap(d[0], d[1]);
    x = y;
  }
  if (growth <= 0)
    flag = -1, h[0][0] = h[0][1] = h[1][0] = h[1][1] = d[0] = d[1] = x = 0, growth = 1;
  x *= growth;
  for (int row = 0; row < 2; ++row) {
    // Each weight is kept between 2^-24 and 2^24.
    for (d[row] /= growth; std::isnormal(d[row]) && std::abs(std::log2(std::abs(d[row]))) >= 24;) {
      const double factor = std::abs(d[row]) > 1 ? 4096 : 1.0 / 4096;
      flag = -1, d[row] /= factor * factor, h[row][0] *= factor, h[row][1] *= factor;
      if (row == 0) x *= factor;
    }
  }
  param.set(0, flag);
  for (int at = 0; at < 4; ++at)
    if (const bool on_diagonal = at % 3 == 0; flag != (on_diagonal ? 0 : 1))
      param.set(1 + at, h[at % 2][at / 2]);
  for (const auto& [name, value] : {std::pair{"d1", d[0]}, {"d2", d[1]}, {"x1", x}})
    in.scalars(name).set(0, value);
}

} // namespace

Routine vector_routine(std::string_view name) {
  static constexpr std::pair<std::string_view, Routine> kAll[] = {
      {"amax", find_extreme<std::greater<>>},
      {"amin", find_extreme<std::less<>>},
      {"asum", asum},
      {"nrm2", nrm2},
      {"scal", scal},
      {"dot", dot},
      {"dotc", dot},
      {"axpy", axpy},
      {"copy", copy},
      {"swap", swap},
      {"rot", rot},
      {"rotm", rotm},
      {"rotg", rotg},
      {"rotmg", rotmg}};
  for (const auto& [known, routine] : kAll)
    if (known == name) return routine;
  return nullptr;
}

} // namespace cuport::reference::blas
