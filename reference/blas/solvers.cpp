// The batched LU and QR factorisations, as LAPACK stores them, and what is solved with them.
#include "reference/blas/products.h"

#include <algorithm>

namespace cuport::reference::blas {
namespace {

Column column_of(const Matrix& a, Index j) {
  Column column(a.rows);
  for (Index i = 0; i < a.rows; ++i) column[i] = a(i, j);
  return column;
}

void set_column(const Matrix& a, Index j, const Column& column) {
  for (Index i = 0; i < std::ssize(column); ++i) a.set(i, j, column[i]);
}

// The leading square's upper triangle, or its lower one with ones on the diagonal.
Matrix triangle_of(Matrix a, bool is_upper) {
  a.rows = a.columns;
  (is_upper ? a.below : a.above) = 0;
  a.has_unit_diagonal = !is_upper;
  return a;
}

void note_first_zero(const Operands& in, const Matrix& a) {
  Index j = 0;
  while (j < a.columns && a(j, j) != 0) ++j;
  if (int* singular = in.integers("singular", 1)) *singular = j < a.columns ? j + 1 : 0;
}

void factor_lu(const Matrix& a, int* pivots) {
  const Index n = a.rows;
  for (Index j = 0; j < n; ++j) {
    Index pivot = j;
    for (Index i = j + 1; pivots && i < n; ++i)
      if (a(i, j).size() > a(pivot, j).size()) pivot = i;
    if (pivots) pivots[j] = static_cast<int>(pivot + 1);
    for (Index column = 0; column < n; ++column) {
      const Number upper = a(j, column);
      a.set(j, column, a(pivot, column));
      a.set(pivot, column, upper);
    }
    for (Index i = j + 1; i < n; ++i) {
      if (a(j, j) != 0) a.set(i, j, a(i, j) / a(j, j));
      for (Index column = j + 1; column < n; ++column)
        a.set(i, column, a(i, column) - a(i, j) * a(j, column));
    }
  }
}

Column solve_lu(const Matrix& lu, const int* pivots, Index op, Column x) {
  const auto exchange = [&](Index j) {
    if (pivots && pivots[j] >= 1 && pivots[j] <= lu.rows) std::swap(x[j], x[pivots[j] - 1]);
  };
  const Matrix lower = triangle_of(lu, false).after(op), upper = triangle_of(lu, true).after(op);
  for (Index j = 0; op == CUBLAS_OP_N && j < lu.rows; ++j) exchange(j);
  x = op == CUBLAS_OP_N ? solve(upper, solve(lower, x)) : solve(lower, solve(upper, x));
  for (Index j = lu.rows - 1; op != CUBLAS_OP_N && j >= 0; --j) exchange(j);
  return x;
}

void invert(const Operands& in, const Matrix& lu, const int* pivots) {
  const Matrix inverse = in.general("c", lu.rows, lu.rows);
  for (Index j = 0; j < lu.rows; ++j) {
    Column unit(lu.rows);
    unit[j] = 1;
    set_column(inverse, j, solve_lu(lu, pivots, CUBLAS_OP_N, unit));
  }
  note_first_zero(in, lu);
}

void getrf(Operands& in) {
  const Matrix a = in.general("a", in.size("n"), in.size("n"));
  if (a.rows == 0) return;
  factor_lu(a, in.integers("pivots", a.rows));
  note_first_zero(in, a);
}

void getrs(Operands& in) {
  const Index n = in.size("n"), op = in.option("op") ? in.integer("op") : 0;
  const Matrix lu = in.general("a", n, n), b = in.general("b", n, in.size("nrhs"));
  for (Index j = 0; n > 0 && j < b.columns; ++j)
    set_column(b, j, solve_lu(lu, in.integers("pivots", n), op, column_of(b, j)));
}

void getri(Operands& in) {
  const Index n = in.size("n");
  if (n > 0) invert(in, in.general("a", n, n), in.integers("pivots", n));
}

void matinv(Operands& in) {
  const Index n = in.size("n");
  expect(n <= 32);
  const Matrix a = in.general("a", n, n);
  Column storage(n * n);
  std::vector<int> pivots(n);
  const Matrix lu = {{reinterpret_cast<std::byte*>(storage.data()), CUDA_C_64F}, n, n, n};
  for (Index j = 0; j < n; ++j) set_column(lu, j, column_of(a, j));
  factor_lu(lu, pivots.data());
  if (n > 0) invert(in, lu, pivots.data());
}

// Multiplies the columns of c from `first` on by the adjoint of a's reflection j.
void reflect(const Matrix& a, Index j, Number tau, const Matrix& c, Index first) {
  const auto v = [&](Index i) { return i == j ? Number(1) : a(i, j); };
  for (Index column = first; column < c.columns; ++column) {
    Number sum;
    for (Index i = j; i < a.rows; ++i) sum += v(i).conjugate() * c(i, column);
    for (Index i = j; i < a.rows; ++i)
      c.set(i, column, c(i, column) - tau.conjugate() * v(i) * sum);
  }
}

// Returns each reflection's factor.
Column factor_qr(const Matrix& a) {
  Column factors(std::min(a.rows, a.columns));
  for (Index j = 0; j < std::ssize(factors); ++j) {
    const Number head = a(j, j);
    double tail = 0;
    for (Index i = j + 1; i < a.rows; ++i) tail = std::hypot(tail, a(i, j).modulus());
    if (tail == 0 && head.im == 0) continue;
    const double beta = -std::copysign(std::hypot(tail, head.modulus()), head.re);
    factors[j] = (beta - head) / beta;
    for (Index i = j; i < a.rows; ++i) a.set(i, j, i == j ? beta : a(i, j) / (head - beta));
    reflect(a, j, factors[j], a, j + 1);
  }
  return factors;
}

void geqrf(Operands& in) {
  const Matrix a = in.general("a", in.size("m"), in.size("n"));
  const Numbers tau = in.numbers("tau", std::min(a.rows, a.columns));
  const Column factors = factor_qr(a);
  for (Index j = 0; j < std::ssize(factors); ++j) tau.set(j, factors[j]);
}

void gels(Operands& in) {
  const Index m = in.size("m"), n = in.size("n");
  const Matrix a = in.general("a", m, n), c = in.general("c", m, in.size("nrhs"));
  if (in.option("op") || m < n) throw CUBLAS_STATUS_NOT_SUPPORTED;
  if (n == 0) return;
  const Column factors = factor_qr(a);
  for (Index j = 0; j < n; ++j) reflect(a, j, factors[j], c, 0);
  for (Index j = 0; j < c.columns; ++j)
    set_column(c, j, solve(triangle_of(a, true), column_of(c, j)));
  note_first_zero(in, a);
}

} // namespace

Routine solver_routine(std::string_view name) {
  static constexpr std::pair<std::string_view, Routine> kAll[] = {
      {"getrf", getrf},   {"getrs", getrs}, {"getri", getri},
      {"matinv", matinv}, {"geqrf", geqrf}, {"gels", gels}};
  for (const auto& [known, routine] : kAll)
    if (known == name) return routine;
  return nullptr;
}

} // namespace cuport::reference::blas
